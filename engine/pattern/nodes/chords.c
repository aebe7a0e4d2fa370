// Nodes that turn the names of chords into notes.
#include "engine/pattern/harmony/voicing.h"
#include "engine/pattern/nodes/notes.h"
#include "engine/pattern/repeat/inference.h"

#include <math.h>

// An event that stands for a whole chord.
typedef struct {
    ChordSymbol symbol;
    Value name;
    const Controls *rest; // its other controls
    Value degree;         // the one note that `n` asks for, or BLACK
    double moved;         // semitones by which it has been transposed since it was given notes
} ChordEvent;

// False for a chord's later notes, since its first stands for them.
static bool read_chord(Scan *scan, NodeVisit visit, const Event *event, ChordEvent *chord) {
    bool is_bare = !value_is(event->value, VALUE_CONTROLS);
    *chord = (ChordEvent){.name = event->value};
    if (!is_bare) {
        const Controls *controls = event->value.controls;
        Value first = event_annotation(event, ANNOTATION_FIRST_NOTE);
        if (value_is(first, VALUE_BOOL))
            return false;
        if (!value_is_black(first))
            chord->moved =
                value_double(event_control(event, CONTROL_NOTE, first)) - value_double(first);
        chord->name = event_annotation(event, ANNOTATION_CHORD);
        if (value_is_black(
                chord->name)) { // as in "Am".anchor('c5'), where it became a sound's name
            chord->name = event_control(event, CONTROL_S, BLACK);
            controls = controls_push(scan, controls_without(scan, controls, CONTROL_S),
                                     annotation_key(ANNOTATION_CHORD), chord->name);
        }
        chord->degree = event_control(event, CONTROL_N, event_annotation(event, ANNOTATION_DEGREE));
        chord->rest = controls_without(scan, controls, CONTROL_N);
    }
    return chord_symbol_from(chord->name, &chord->symbol) ||
           scan_refuse(scan,
                       &(Event){.value = value_is_black(chord->name) ? event->value : chord->name,
                                .at = event->at},
                       node_types[visit.node->op]->name, "a chord such as Am7");
}

static Value moved_note(int64_t note, double moved) {
    return moved == 0 ? value_int(note) : value_real((double)note + moved);
}

// Plays the notes, or the one that `n` asks for; past the last they start again an octave up.
static void play_notes(Scan *scan, NodeVisit visit, const Event *event, const ChordEvent *chord,
                       const Intervals *notes) {
    enum { DEGREE_MAX = 1 << 20 };
    bool is_single = !value_is_black(chord->degree);
    int64_t first =
        is_single ? MAX_OF(MIN_OF(number_floor(chord->degree), DEGREE_MAX), -DEGREE_MAX) : 0;
    const Controls *rest = chord->rest;
    if (!rest)
        rest = controls_push(scan, NULL, annotation_key(ANNOTATION_CHORD), chord->name);
    if (is_single)
        rest = controls_push(scan, rest, annotation_key(ANNOTATION_DEGREE), chord->degree);
    for (int64_t i = 0; i < (is_single ? 1 : notes->count) && budget_spend(scan->budget, 1); i++) {
        int64_t note = notes->steps[floor_mod(first + i, notes->count)] +
                       OCTAVE * floor_div(first + i, notes->count);
        if (i < 2)
            rest = controls_push(scan, rest, annotation_key(ANNOTATION_FIRST_NOTE),
                                 i == 0 ? value_int(note) : value_bool(false));
        Controls *controls =
            controls_push(scan, rest, value_int(CONTROL_NOTE), moved_note(note, chord->moved));
        scan_emit(scan, visit.view, event->whole, controls_value(controls), event->at);
    }
}

static void expand_chord(Scan *scan, NodeVisit visit, const Event *event) {
    ChordEvent chord;
    if (!read_chord(scan, visit, event, &chord))
        return;
    Intervals notes = chord_symbol_notes(&chord.symbol);
    chord.moved = 0;
    play_notes(scan, visit, event, &chord, &notes);
}
NODE_TYPE(CHORD, "chord", "s", period_of_sources, .scan = scan_expanded, .expand = expand_chord,
          .yields = YIELDS_CONTROLS);

// The first of the words if the event has no such annotation; -1, after failing, if it is none.
static int chosen_word(Scan *scan, const Event *event, Annotation annotation,
                       const char *const *words) {
    Value word = event_annotation(event, annotation);
    if (value_is(word, VALUE_TUPLE) && word.object->count > 0)
        word = word.object->items[0];
    int index = value_is_black(word) ? 0 : word_index(words, word);
    if (index < 0)
        scan_refuse(scan, &(Event){.value = word, .at = event->at},
                    annotation_name(annotation_key(annotation)), "a word that it knows");
    return index;
}

static int clamped(double number, int limit) {
    return (int)fmax(fmin(floor(number), limit), -limit);
}

static void expand_voicing(Scan *scan, NodeVisit visit, const Event *event) {
    enum { ANCHOR_MAX = 240, INVERSION_MAX = 64 };
    ChordEvent chord;
    if (!read_chord(scan, visit, event, &chord))
        return;
    int style = chosen_word(scan, event, ANNOTATION_DICT, voicing_styles);
    int mode = chosen_word(scan, event, ANNOTATION_MODE, voicing_modes);
    Value anchor = event_anchor(scan, event), inversion = value_int(0);
    number_from(event_annotation(event, ANNOTATION_INVERSION), &inversion);
    if (style < 0 || mode < 0)
        return;
    // A chord that was transposed is voiced as the chord that it has become.
    int semitones = clamped(chord.moved, ANCHOR_MAX);
    chord.symbol.root += semitones;
    chord.symbol.bass += semitones;
    chord.moved -= semitones;
    bool has_anchor = !value_is_black(anchor);
    Intervals notes = voicing_of(
        &chord.symbol, (VoicingRequest){(VoicingStyle)style, (VoicingMode)mode, has_anchor,
                                        has_anchor ? clamped(value_double(anchor), ANCHOR_MAX) : 0,
                                        clamped(value_double(inversion), INVERSION_MAX)});
    play_notes(scan, visit, event, &chord, &notes);
}
NODE_TYPE(VOICING, "voicing", "s", period_of_sources, .scan = scan_expanded,
          .expand = expand_voicing, .yields = YIELDS_WORKED);

// Items: the chords, the octave, and whether a slash chord gives its bass.
static bool change_root_notes(Scan *scan, const NodeVisit *visit, Event *event) {
    enum { OCTAVE_MAX = 20 };
    ChordEvent chord;
    if (!read_chord(scan, *visit, event, &chord))
        return false;
    int note = (visit->items[2].num ? chord.symbol.bass : chord.symbol.root) +
               OCTAVE * (clamped(value_double(visit->items[1]), OCTAVE_MAX) - HOME_OCTAVE);
    event->value = controls_value(
        controls_push(scan, chord.rest, value_int(CONTROL_NOTE), moved_note(note, chord.moved)));
    return true;
}
NODE_TYPE(ROOT_NOTES, "rootNotes", "svc", period_of_change, .change = change_root_notes,
          .yields = YIELDS_WORKED);

// What the items before `item` have made: an event that holds the root, and the chord so far.
static void play_named(Scan *scan, NodeVisit visit, size_t item, Event root, Intervals chord) {
    if (item == visit.node->count) {
        for (size_t i = 0; i < chord.count && budget_spend(scan->budget, 1); i++) {
            Value note;
            if (!arithmetic_apply(ARITHMETIC_ADD, root.value, value_int(chord.steps[i]), &note))
                scan_emit(scan, visit.view, root.whole, note, root.at);
        }
        return;
    }
    Value words = visit.items[item];
    size_t first = scan->count;
    if (value_is(words, VALUE_PATTERN))
        scan_pieces(scan, words, visit.view);
    else
        *scan_add(scan) = (Event){root.whole, visit.view->window, words, root.at};
    size_t end = scan->count;
    for (size_t i = first; i < end && budget_spend(scan->budget, 1); i++) {
        Event word = scan->events[i];
        ScanView view = *visit.view;
        view.window = word.part;
        Intervals changed = chord;
        if (!value_is(word.value, VALUE_TEXT) || !event_has_onset(&word) ||
            !(item == 1 ? chord_read(value_string(word.value), &changed, NULL)
                        : chord_modify(&changed, value_string(word.value)))) {
            scan_refuse(scan, &word, "'", "a chord's name or modifier");
            continue;
        }
        word.whole = (Span){rat_max(root.whole.begin, word.whole.begin),
                            rat_min(root.whole.end, word.whole.end)};
        word.value = root.value;
        play_named(scan, (NodeVisit){visit.node, visit.items, &view}, item + 1, word, changed);
    }
    scan_remove(scan, first, end);
}

// Items: the roots, the names and any modifiers of c'<maj min>'<i ii>. A new chord starts whenever
// any of them does.
static void expand_named(Scan *scan, NodeVisit visit, const Event *root) {
    play_named(scan, visit, 1, *root, (Intervals){0});
}
NODE_TYPE(NAMED_CHORD, "chordOn", "sa*", period_of_change, .scan = scan_expanded,
          .expand = expand_named, .yields = YIELDS_OTHER);
