// Warns of numbers that a control cannot use, such as lpq(8) or sustain(0), and says what was
// probably meant. Only numbers that are written out are seen, and only where nothing later in the
// chain works on the same control.
#include "dsl/assemble/control_warnings.h"

#include "dsl/assemble/desk_warnings.h"
#include "engine/pattern/node.h"
#include "engine/pattern/numbers.h"

#include <math.h>

typedef struct {
    double least, most;
    SourceSpan least_at, most_at;
    bool has_others; // values that are worked out, and so not among these
} WrittenRange;

// The controls that the rest of the chain changes.
typedef struct ChangedControl {
    ControlId id;
    const struct ChangedControl *next;
} ChangedControl;

typedef struct {
    Loader *loader;
    KeySet seen;
    int visits_left; // for one control's values
} ControlSearch;

static void take_in(WrittenRange *range, Value value, SourceSpan at) {
    if (!number_from(value, &value)) {
        range->has_others = true;
        return;
    }
    double number = value_double(value);
    if (number < range->least)
        range->least = number, range->least_at = at;
    if (number > range->most)
        range->most = number, range->most_at = at;
}

static void find_range(ControlSearch *search, const Object *node, WrittenRange *range) {
    const NodeType *type = node_types[node->op];
    if (node->op == NODE_PURE) {
        take_in(range, node->items[0], node->at);
    } else if (node->op == NODE_RANGE && !node_is(node->items[0], NODE_RANGE)) {
        // But not of another range, such as sine2, whose values do not run from 0 to 1.
        take_in(range, node->items[1], node->at);
        take_in(range, node->items[2], node->at);
    } else if (type->yields != YIELDS_SAME || type->traits & TRAIT_NET ||
               --search->visits_left < 0) {
        range->has_others = true;
    } else {
        for (uint32_t i = 0; i < node->count; i++)
            if (node_takes_values(node, i))
                find_range(search, node->items[i].object, range);
    }
}

// Why a control with only these values leaves nothing to hear, or NULL.
static const char *reason_for_silence(ControlId id, WrittenRange range) {
    bool is_zero = range.least == 0 && range.most == 0;
    switch (id) {
    case CONTROL_SUSTAIN:
        return range.most > 0 ? NULL
                              : "it is a length in seconds; for the level of an envelope, as in "
                                "Strudel, write sustainlevel";
    case CONTROL_LEGATO:
        return range.most > 0 ? NULL
                              : "it is a share of the event's length; leave it out to let each "
                                "sample play to its end, or write legato(0.1) for short notes";
    case CONTROL_LOOP:
        return is_zero ? "it counts the times that a sample is played; leave it out to play it once"
                       : NULL;
    case CONTROL_SPEED:
        return is_zero ? "1 is the usual speed; for the usual pitch you may mean note(0)" : NULL;
    default:
        return NULL;
    }
}

static void add_advice(Text *out, ControlId id, double value) {
    enum { DECIBELS_OF_RESONANCE = 60, MIDI_MAX = 127, PER_CENT = 100 };
    const ControlInfo *info = &control_table[id];
    if (value > info->most && (id == CONTROL_RESONANCE || id == CONTROL_HRESONANCE) &&
        value <= DECIBELS_OF_RESONANCE)
        text_format(out, "; Strudel's %g is about %.2g here", value, value / DECIBELS_OF_RESONANCE);
    else if (id == CONTROL_SIZE && value > 1)
        text_add(out, "; it is not in seconds, as Strudel's is: try 0.9 for a hall");
    else if (id == CONTROL_SHAPE && value > 0)
        text_add(out, "; write 0.99 for the most, or use distort");
    else if (id == CONTROL_MIDICHAN && value == info->most + 1)
        text_add(out, "; channels count from 0, so the sixteenth is 15");
    else if (id == CONTROL_VELOCITY && value > 1 && value <= MIDI_MAX)
        text_format(out, "; MIDI's %g is %g/127", value, value);
    else if (id == CONTROL_PAN && value < 0)
        text_add(out, "; 0 is left, 0.5 the middle and 1 right");
    else if (id == CONTROL_GAIN && value < 0)
        text_format(out, "; it is not in decibels: %g dB is gain(%.2g)", value,
                    pow(10, value / 80));
    else if (id == CONTROL_BANDQ && value < 1)
        text_add(out, "; 1 is the widest band, and greater numbers narrow it");
    else if (id == CONTROL_COARSE && value < 1)
        text_add(out, "; 1 leaves the sound alone");
    else if (value > PER_CENT / 10.0 && value <= PER_CENT && info->most < PER_CENT / 10.0)
        text_format(out, "; for %g%% write %g", value, value / PER_CENT);
}

// The table's range is what the sampler can play. Some controls make sense in less of it.
static bool warn_if_outside(Loader *loader, ControlId id, double value, SourceSpan at) {
    enum { NOTE_MAX = 48, CUTOFF_MIN = 10 };
    double least = control_table[id].least, most = control_table[id].most;
    if (id == CONTROL_PAN || id == CONTROL_VELOCITY || id == CONTROL_GAIN)
        least = 0, most = id == CONTROL_PAN ? 1 : 2;
    Text text = {0};
    if (id == CONTROL_NOTE && value >= NOTE_MAX) {
        text_format(&text,
                    "`note` counts from middle C, so %g is %.0f octaves above it; for MIDI's "
                    "numbers write midinote",
                    value, floor(value / 12));
    } else if (id == CONTROL_CUTOFF && value > 0 && value < CUTOFF_MIN) {
        text_format(&text, "`cutoff` is in Hz, so %g lets nothing through; try 200 to 8000", value);
    } else if (value < least || value > most) {
        text_format(&text, "`%s` runs from %g", control_name(id), least);
        text_format(&text, isfinite(most) ? " to %g" : " up", id == CONTROL_VELOCITY ? 1 : most);
        text_format(&text, ", and %g is outside that", value);
        add_advice(&text, id, value);
    }
    bool warns = text.count > 0;
    if (warns)
        load_warning(loader, at, "%s", text.items);
    VEC_FREE(text);
    return warns;
}

static void check_control(ControlSearch *search, const Object *node, ControlId id) {
    WrittenRange range = {HUGE_VAL, -HUGE_VAL, NOWHERE, NOWHERE, false};
    search->visits_left = 1000;
    find_range(search, node->items[0].object, &range);
    if (range.least > range.most)
        return;
    const char *reason = range.has_others ? NULL : reason_for_silence(id, range);
    if (reason)
        load_warning(search->loader, range.most_at,
                     "with a `%s` of %g these notes are not heard: %s", control_name(id),
                     range.most, reason);
    // A sweep or a pattern may well close a filter all the way.
    else if (!warn_if_outside(search->loader, id, range.most, range.most_at) &&
             (id != CONTROL_CUTOFF || range.least < 0))
        warn_if_outside(search->loader, id, range.least, range.least_at);
}

static ControlId control_of(Value pattern) {
    return node_is(pattern, NODE_CONTROL) && value_is_int(pattern.object->items[1])
               ? (ControlId)pattern.object->items[1].num
               : CONTROL_CUSTOM;
}

static void search_controls(ControlSearch *search, Value pattern, const ChangedControl *changed) {
    size_t seen = search->seen.keys.count;
    if (!value_is(pattern, VALUE_PATTERN) || !(node_traits(pattern) & TRAIT_CONTROLS) ||
        key_set_add(&search->seen, &pattern, sizeof pattern) < seen)
        return;
    const Object *node = pattern.object;
    ControlId id = control_of(pattern);
    if (id != CONTROL_CUSTOM) {
        while (changed && changed->id != id)
            changed = changed->next;
        if (!changed && control_type(id) != CONTROL_TAKES_TEXT)
            check_control(search, node, id);
    } else if (node->op == NODE_COMBINE) {
        bool on_pitch = !(node_traits(node->items[1]) & TRAIT_CONTROLS);
        search_controls(
            search, node->items[0],
            &(ChangedControl){on_pitch ? CONTROL_NOTE : control_of(node->items[1]), changed});
        if (node->items[2].num == ARITHMETIC_SET)
            search_controls(search, node->items[1], changed);
    } else {
        ChangedControl pitch = {CONTROL_NOTE, changed};
        bool moves_pitch = node_types[node->op]->yields == YIELDS_WORKED;
        for (uint32_t i = 0; i < node->count; i++)
            if (node_takes_values(node, i))
                search_controls(search, node->items[i], moves_pitch ? &pitch : changed);
    }
}

void warn_of_controls(Loader *loader) {
    ControlSearch search = {.loader = loader};
    VEC_EACH (voice, loader->piece->voices)
        search_controls(&search, voice->pattern, NULL);
    VEC_EACH (bus, loader->piece->buses)
        VEC_EACH (layer, bus->layers)
            search_controls(&search, *layer, NULL);
    VEC_EACH (section, loader->sections) {
        for (uint32_t i = 0; section->net && i < section->net->transition_count; i++) {
            const Expr *emit = section->net->transitions[i].settings.emit;
            if (emit && emit->kind == EXPR_CONSTANT)
                search_controls(&search, emit->constant, NULL);
        }
    }
    key_set_free(&search.seen);
    warn_of_the_desk(loader);
}
