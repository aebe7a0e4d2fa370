// Each part as a Markov chain. The part is cut into steps, each a note, a chord or a rest, and read
// as a loop, so that no step is a dead end. A place stands for the last few steps, and a
// transition's weight is how often the part went that way.
#include "views/transcribe/transcribe.h"
#include "views/transcribe/transcript.h"

#include <math.h>

enum { BEATS = 4, KEY_WORDS = MIDI_KEYS / 64 };

// It has no padding, since steps are told apart by their bytes.
typedef struct {
    uint64_t keys[KEY_WORDS];
    int64_t length; // in grids
    int64_t phase;  // where in a beat it starts, so that the net keeps the beat
} StyleStep;

typedef struct {
    uint32_t from, to, count;
} StyleMove;

typedef struct {
    Transcript *transcript;
    const MidiPart *part;
    int64_t grids; // in a cycle
    VEC(StyleStep) steps;
    Indices place_of_step, step_of_place;
    Indices serials; // that tell apart the places of one name
    VEC(StyleMove) moves;
} Style;

static double in_grids(const Style *style, int64_t ticks, int64_t grids) {
    return (double)ticks * (double)grids / (double)style->transcript->song->ticks_per_cycle;
}

// The coarsest grid that every note is on. Notes that were played by hand are on none, and get
// sixteenths or their triplets, whichever they keep nearer to.
static int64_t choose_grid(const Style *style) {
    static const int64_t GRIDS[] = {16, 24, 32, 48, 96};
    const double near = 0.1;
    double totals[COUNT_OF(GRIDS)] = {0};
    for (size_t i = 0; i < COUNT_OF(GRIDS); i++) {
        double worst = 0;
        VEC_EACH (note, style->part->notes) {
            double error = fabs(remainder(in_grids(style, note->start, GRIDS[i]), 1));
            worst = fmax(worst, error);
            totals[i] += error;
        }
        if (worst < near)
            return GRIDS[i];
    }
    return GRIDS[totals[1] < totals[0] / 2];
}

static int64_t on_grid(const Style *style, int64_t ticks) {
    return llround(in_grids(style, ticks, style->grids));
}

static void add_step(Style *style, StyleStep step, int64_t start, int64_t end) {
    step.length = end - start;
    step.phase = start % (style->grids / BEATS);
    if (end > start)
        VEC_PUSH(style->steps, step);
}

static void cut_into_steps(Style *style) {
    const TrackNote *note = style->part->notes.items, *after = note + style->part->notes.count;
    int64_t start = on_grid(style, note->start), cycle = style->grids;
    add_step(style, (StyleStep){0}, start - start % cycle, start);
    while (note < after) {
        StyleStep step = {0};
        int64_t end = start + 1;
        for (; note < after && on_grid(style, note->start) == start; note++) {
            step.keys[note->key / 64] |= UINT64_C(1) << note->key % 64;
            end = MAX_OF(end, on_grid(style, note->start + note->length));
        }
        int64_t next =
            note < after ? on_grid(style, note->start) : (end + cycle - 1) / cycle * cycle;
        // A gap of less than a beat is only articulation.
        if (next - end < cycle / BEATS)
            end = next;
        add_step(style, step, start, end);
        // Whole cycles in which a part is left out are no rhythm of its own.
        add_step(style, (StyleStep){0}, end, next - MAX_OF((next - end) / cycle - 1, 0) * cycle);
        start = next;
    }
}

static bool has_key(const StyleStep *step, int key) {
    return step->keys[key / 64] >> key % 64 & 1;
}

// The top of a chord, or the lowest drum; MIDI_KEYS for a rest.
static int leading_key(const Style *style, const StyleStep *step) {
    for (int i = 0; i < MIDI_KEYS; i++) {
        int key = part_is_drums(style->part) ? i : MIDI_KEYS - 1 - i;
        if (has_key(step, key))
            return key;
    }
    return MIDI_KEYS;
}

static void find_places(Style *style, unsigned order) {
    KeySet contexts = {0};
    uint32_t named[MIDI_KEYS + 1] = {0};
    size_t count = style->steps.count;
    for (uint32_t i = 0; i < count; i++) {
        StyleStep context[LEARN_ORDER_MAX];
        for (unsigned back = 0; back < order; back++)
            context[back] = style->steps.items[(i + count * order - back) % count];
        uint32_t place = key_set_add(&contexts, context, order * sizeof *context);
        VEC_PUSH(style->place_of_step, place);
        if (place < style->step_of_place.count)
            continue;
        VEC_PUSH(style->step_of_place, i);
        uint32_t serial = ++named[leading_key(style, &style->steps.items[i])];
        VEC_PUSH(style->serials, serial);
    }
    key_set_free(&contexts);
}

static int by_places(const void *left, const void *right) {
    const StyleMove *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

static void count_moves(Style *style) {
    const Indices *places = &style->place_of_step;
    for (size_t i = 0; i < places->count; i++)
        VEC_PUSH(style->moves,
                 (StyleMove){places->items[i], places->items[(i + 1) % places->count], 1});
    VEC_SORT(style->moves, by_places);
    size_t kept = 0;
    VEC_EACH (move, style->moves)
        if (kept > 0 && by_places(&style->moves.items[kept - 1], move) == 0)
            style->moves.items[kept - 1].count++;
        else
            style->moves.items[kept++] = *move;
    style->moves.count = kept;
}

static const StyleStep *step_of(const Style *style, uint32_t place) {
    return &style->steps.items[style->step_of_place.items[place]];
}

static void write_place(const Style *style, uint32_t place, const char *after) {
    Text *out = style->transcript->out;
    int key = leading_key(style, step_of(style, place));
    if (key == MIDI_KEYS)
        text_add(out, "rest");
    else
        write_key_name(out, part_is_drums(style->part), key);
    text_format(out, ".%u%s", style->serials.items[place], after);
}

static void write_sound(const Style *style, const StyleStep *step) {
    Text *out = style->transcript->out;
    bool drums = part_is_drums(style->part);
    int left = __builtin_popcountll(step->keys[0]) + __builtin_popcountll(step->keys[1]);
    bool is_chord = left > 1, is_pattern = is_chord || drums;
    if (left == 0)
        return;
    text_add(out, is_chord ? " : (stack(" : is_pattern ? " : (" : " : ");
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (!has_key(step, key))
            continue;
        text_add(out, drums ? "hit(" : "#");
        write_key_name(out, drums, key);
        text_format(out, "%s%s", drums ? ")" : "", --left > 0 ? ", " : is_chord ? ")" : "");
    }
    // An emitted pattern comes again on each cycle.
    if (is_pattern && step->length > style->grids)
        text_format(out, ".slow(%s)", rat_text(rat_make(step->length, style->grids)).text);
    text_add(out, is_pattern ? ")" : "");
}

static void write_move(const Style *style, const StyleMove *move) {
    Text *out = style->transcript->out;
    const StyleStep *step = step_of(style, move->from);
    write_place(style, move->from, " -[ ");
    write_place(style, move->from, "-");
    write_place(style, move->to, "");
    if (move->count > 1)
        text_format(out, " w=%u", move->count);
    text_format(out, " @%s", rat_text(rat_make(step->length, style->grids)).text);
    write_sound(style, step);
    text_add(out, " ]-> ");
    write_place(style, move->to, "\n");
}

static void write_style(Transcript *transcript, const MidiPart *part, unsigned order) {
    Style style = {.transcript = transcript, .part = part};
    style.grids = choose_grid(&style);
    cut_into_steps(&style);
    find_places(&style, order);
    count_moves(&style);
    transcript_begin_net(transcript, part);
    text_add(transcript->out, "!conflict random\n");
    write_place(&style, 0, " : 1\n");
    VEC_EACH (move, style.moves)
        write_move(&style, move);
    transcript_end_net(transcript, part);
    VEC_FREE(style.steps);
    VEC_FREE(style.place_of_step);
    VEC_FREE(style.step_of_place);
    VEC_FREE(style.serials);
    VEC_FREE(style.moves);
}

void transcribe_style(Text *out, const MidiSong *song, unsigned order) {
    assert(order >= 1 && order <= LEARN_ORDER_MAX);
    text_format(out,
                "// Learnt from a MIDI file, with a memory of %u. Each place is marked while its "
                "note\n// sounds, so under a #petri line you can write a rule such as\n"
                "//   !keep AG AF<=2 marked(c5.*)\n",
                order);
    Transcript transcript = transcript_begin(out, song);
    VEC_EACH (part, song->parts)
        write_style(&transcript, part, order);
    transcript_free(&transcript);
}
