// Five formants side by side, the first of which also carries the dry sound.
#include "audio/voices/filter.h"

enum { FORMANTS = 5 };

typedef struct {
    const char *name;
    double hertz[FORMANTS], decibels[FORMANTS], width[FORMANTS];
} Vowel;

static const Vowel VOWELS[] = {
    {"a", {660, 1120, 2750, 3000, 3350}, {0, -6, -23, -24, -38}, {80, 90, 120, 130, 140}},
    {"e", {440, 1800, 2700, 3000, 3300}, {0, -14, -18, -20, -20}, {70, 80, 100, 120, 120}},
    {"i", {270, 1850, 2900, 3350, 3590}, {0, -24, -24, -36, -36}, {40, 90, 100, 120, 120}},
    {"o", {430, 820, 2700, 3000, 3300}, {0, -10, -26, -22, -34}, {40, 80, 100, 120, 120}},
    {"u", {370, 630, 2750, 3000, 3400}, {0, -20, -23, -30, -34}, {40, 60, 100, 120, 120}},
};

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    (void)note;
    const char *name = controls_text(order->controls, CONTROL_VOWEL, NULL);
    uint8_t *vowel = settings;
    while (name && *vowel < COUNT_OF(VOWELS) && strcmp(name, VOWELS[*vowel].name) != 0)
        ++*vowel;
    return name && *vowel < COUNT_OF(VOWELS);
}

static FilterDesign design(const NoteBlock *block, const Tone *tone, size_t which) {
    const Vowel *vowel = &VOWELS[which / FORMANTS];
    size_t formant = which % FORMANTS;
    double resonance = tone->of[TONE_RESONANCE], blend = M_PI / 8 * (1 + 3 * resonance);
    double weight = (50 + 150 * resonance) * pow(10, vowel->decibels[formant] / 20);
    return filter_design((FilterResponse){vowel->hertz[formant],
                                          1 / (vowel->width[formant] * (0.1 + 0.4 * resonance)),
                                          formant == 0 ? cos(blend) / 4 : 0,
                                          weight * sin(blend) / 4, 0},
                         block->batch->rate);
}

static UnitResult run(NoteBlock *block, const void *settings, void *state) {
    FilterPair *filters = state;
    size_t first = *(const uint8_t *)settings * (size_t)FORMANTS;
    for (size_t i = 1; i < FORMANTS; i++) {
        Row *rows = block->spare + 2 * (i - 1);
        if (block->pass > 0) {
            EACH_ROW(row, block) block->kernels->add(&block->rows[row], &rows[row]);
            continue;
        }
        memcpy(rows, block->rows, block->row_count * sizeof(Row));
        filter_queue(block, &filters[i], rows, design, first + i);
    }
    if (block->pass > 0)
        return UNIT_DONE;
    filter_queue(block, filters, block->rows, design, first);
    return UNIT_AGAIN;
}

const UnitType vowel_unit = {1, FORMANTS * sizeof(FilterPair), prepare, run};
