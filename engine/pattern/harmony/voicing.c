#include "engine/pattern/harmony/voicing.h"

#include "engine/pattern/frame.h"

#include <assert.h>
#include <limits.h>

const char *const voicing_modes[] = {"below", "above", "duck", "root", NULL};
const char *const voicing_styles[] = {"close",      "open",     "spread",   "triads", "shell",
                                      "guidetones", "rootless", "lefthand", NULL};

// Sets of semitones above the root, all within one octave.
enum {
    ROOT = 1 << 0,
    NINTHS = 1 << 1 | 1 << 2,
    NINTH = 1 << 2,
    MAJOR_THIRD = 1 << 4,
    ELEVENTH = 1 << 5,
    FIFTH = 1 << 7,
    SIXTH = 1 << 9,
    SEVENTHS = 1 << 10 | 1 << 11,
};

static int within_octave(int semitones) {
    return (int)floor_mod(semitones, OCTAVE);
}

// The first of these intervals that the chord has, as a set.
static unsigned first_of(unsigned tones, const int *choices, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tones & 1U << choices[i])
            return 1U << choices[i];
    return 0;
}

// A hand has few fingers, so the notes that say least about a large chord go first.
static unsigned thinned(unsigned tones, bool is_thirteenth) {
    enum { NOTES_USUAL = 4, NOTES_MAX = 5 };
    if (is_thirteenth && tones & MAJOR_THIRD)
        tones &= ~(unsigned)ELEVENTH;
    if (__builtin_popcount(tones) > NOTES_USUAL)
        tones &= ~(unsigned)FIFTH;
    return __builtin_popcount(tones) > NOTES_MAX ? tones & ~(unsigned)ROOT : tones;
}

static unsigned tones_of(const ChordSymbol *symbol, VoicingStyle style) {
    static const int thirds[] = {4, 3, 5, 2}, fifths[] = {7, 6, 8},
                     sevenths[] = {10, 11, 9, 7, 6, 8};
    unsigned tones = 0;
    for (size_t i = 0; i < symbol->tones.count; i++)
        tones |= 1U << within_octave(symbol->tones.steps[i]);
    unsigned third = first_of(tones, thirds, COUNT_OF(thirds));
    unsigned guides = third | first_of(tones, sevenths, COUNT_OF(sevenths));
    bool is_thirteenth = tones & SIXTH && tones & SEVENTHS;
    switch (style) {
    case VOICING_TRIADS:
        return ROOT | third | first_of(tones, fifths, COUNT_OF(fifths));
    case VOICING_SHELL:
        return ROOT | guides;
    case VOICING_GUIDETONES:
        return guides ? guides : ROOT;
    case VOICING_ROOTLESS:
    case VOICING_LEFTHAND:
        if (!(tones & (SEVENTHS | SIXTH)))
            return tones;
        // The ninth takes the root's place, where the chord has a plain fifth to go with it.
        if (tones & FIFTH && !(tones & NINTHS) && __builtin_popcount(tones) <= 4)
            tones |= NINTH;
        return thinned(tones & ~(unsigned)ROOT, is_thirteenth);
    default:
        return thinned(tones, is_thirteenth);
    }
}

static void insert_lowest(Intervals *notes, int note) {
    memmove(notes->steps + 1, notes->steps, notes->count++ * sizeof *notes->steps);
    notes->steps[0] = (int16_t)note;
}

// The tones in close position, turned upwards `turns` times, and then opened as the style says.
static Intervals laid_out(const ChordSymbol *symbol, const Intervals *tones, int turns,
                          VoicingStyle style, bool needs_bass) {
    Intervals notes = {.count = tones->count};
    for (int i = 0; i < tones->count; i++)
        notes.steps[i] = (int16_t)(symbol->root + tones->steps[floor_mod(turns + i, tones->count)] +
                                   OCTAVE * floor_div(turns + i, tones->count));
    if (style == VOICING_OPEN && notes.count > 2)
        chord_modify(&notes, "d2");
    // A bass note lies at least a third below the rest, or it would blur them.
    enum { BASS_GAP = 3 };
    bool is_lowest = within_octave(notes.steps[0] - symbol->bass) == 0;
    if (style == VOICING_SPREAD || (needs_bass && !is_lowest))
        insert_lowest(&notes, notes.steps[0] - BASS_GAP -
                                  within_octave(notes.steps[0] - BASS_GAP - symbol->bass));
    return notes;
}

// How many semitones the notes must move, by octaves, to stand as near the anchor as the mode
// allows; `miss` receives how well they then fit, with 0 the best.
static int fitted(const Intervals *notes, VoicingRequest request, int *miss) {
    enum { HARSH = 3 };
    int bottom = notes->steps[0], top = notes->steps[notes->count - 1];
    int edge = request.mode == VOICING_ABOVE || request.mode == VOICING_ROOT ? bottom : top;
    int gap = request.mode == VOICING_ABOVE ? within_octave(edge - request.anchor)
                                            : -within_octave(request.anchor - edge);
    *miss = request.mode == VOICING_ROOT ? top - bottom + OCTAVE * notes->count : abs(gap);
    // A semitone just under the top note hides it.
    if (!request.has_anchor && notes->count > 1 && top - notes->steps[notes->count - 2] == 1)
        *miss += HARSH;
    return request.anchor + gap - edge;
}

Intervals voicing_of(const ChordSymbol *symbol, VoicingRequest request) {
    Intervals tones = {0};
    for (unsigned left = tones_of(symbol, request.style); left; left &= left - 1)
        tones.steps[tones.count++] = (int16_t)__builtin_ctz(left);
    assert(tones.count > 0);
    if (!request.has_anchor)
        request.anchor = request.mode == VOICING_BELOW || request.mode == VOICING_DUCK ? OCTAVE : 0;
    bool needs_bass = symbol->bass != symbol->root || request.mode == VOICING_ROOT;
    int best = 0, shift = 0, least = INT_MAX;
    for (int turns = 0; turns < tones.count; turns++) {
        Intervals notes = laid_out(symbol, &tones, turns, request.style, needs_bass);
        int miss, by = fitted(&notes, request, &miss);
        if (miss < least)
            least = miss, best = turns, shift = by;
    }
    Intervals notes =
        laid_out(symbol, &tones, best + request.inversion, request.style,
                 symbol->bass != symbol->root || (needs_bass && request.inversion == 0));
    for (size_t i = 0; i < notes.count; i++)
        notes.steps[i] = (int16_t)(notes.steps[i] + shift);
    if (request.mode == VOICING_DUCK && notes.count > 1 &&
        notes.steps[notes.count - 1] == request.anchor)
        notes.count--;
    return notes;
}
