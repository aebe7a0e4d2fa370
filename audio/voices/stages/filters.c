// The low-pass, high-pass and band-pass filters, each with its own envelope. For 24 dB an octave
// there are two in a row, which share the resonance between them.
#include "audio/voices/filter.h"

typedef enum { LOW_PASS, HIGH_PASS, BAND_PASS, FILTER_KINDS } FilterKind;

static const struct {
    ControlId control, amount_control, attack_control;
    TonePart hertz, resonance, amount;
} KINDS[] = {
    {CONTROL_CUTOFF, CONTROL_LPENV, CONTROL_LPATTACK, TONE_CUTOFF, TONE_RESONANCE, TONE_LPENV},
    {CONTROL_HCUTOFF, CONTROL_HPENV, CONTROL_HPATTACK, TONE_HCUTOFF, TONE_HRESONANCE, TONE_HPENV},
    {CONTROL_BANDF, CONTROL_BPENV, CONTROL_BPATTACK, TONE_BANDF, TONE_BANDQ, TONE_BPENV},
};

typedef struct {
    FilterEnvelope envelope;
    uint8_t kind;
    bool doubled;
} FilterSettings;

// An envelope's filter needs only its state.
typedef union {
    FilterPair pairs[2];
    float moving[2][2][4];
} FilterState;

static bool prepare(FilterSettings *settings, FilterKind kind, const NoteOrder *order) {
    FilterSlope slope = filter_slope(order->controls);
    if (!controls_have(order->controls, KINDS[kind].control) ||
        (kind == LOW_PASS && slope == SLOPE_LADDER))
        return false;
    *settings = (FilterSettings){
        filter_envelope_read(order, KINDS[kind].amount_control, KINDS[kind].attack_control),
        (uint8_t)kind, slope != SLOPE_12};
    return true;
}

static FilterResponse response_of(const Tone *tone, FilterKind kind, bool doubled) {
    double hertz = tone->of[KINDS[kind].hertz], resonance = tone->of[KINDS[kind].resonance];
    if (kind == BAND_PASS)
        return (FilterResponse){hertz, 1 / resonance, 0, doubled ? sqrt(resonance) : resonance, 0};
    double width = pow(0.001, doubled ? resonance / 2 : resonance);
    return kind == LOW_PASS ? (FilterResponse){hertz, width, 0, 0, 1}
                            : (FilterResponse){hertz, width, 1, -1, -1};
}

static FilterDesign design(const NoteBlock *block, const Tone *tone, size_t which) {
    return filter_design(
        response_of(tone, (FilterKind)(which % FILTER_KINDS), which >= FILTER_KINDS),
        block->batch->rate);
}

static void plan_motion(const NoteBlock *block, const FilterSettings *settings) {
    FilterKind kind = settings->kind;
    FilterResponse now = response_of(block->tone, kind, settings->doubled), next = now;
    if (block->active->gliding)
        next = response_of(block->next_tone, kind, settings->doubled);
    FilterMotion *motion = block->motion;
    filter_envelope_draw(&motion->octaves, &settings->envelope, KINDS[kind].hertz,
                         KINDS[kind].amount, block);
    motion->resonance = ramp_between((float)now.width, (float)next.width);
    motion->gain = ramp_between((float)now.band, (float)next.band);
    motion->dry = (float)now.dry;
    motion->low = (float)now.low;
}

static UnitResult run(NoteBlock *block, const void *made, void *kept) {
    const FilterSettings *settings = made;
    FilterState *state = kept;
    UnitResult result = block->pass < settings->doubled ? UNIT_AGAIN : UNIT_QUEUED;
    if (!settings->envelope.shape.used) {
        filter_queue(block, &state->pairs[block->pass], block->rows, design,
                     settings->kind + (settings->doubled ? FILTER_KINDS : 0U));
        return result;
    }
    if (block->pass == 0)
        plan_motion(block, settings);
    NoteBatch *batch = block->batch;
    EACH_ROW(row, block)
    batch->moving[batch->moving_count++] =
        (MovingFilterJob){state->moving[block->pass][row], &block->rows[row], block->motion};
    return result;
}

#define FILTER_UNIT(name, kind)                                                                    \
    static bool prepare_##name(void *settings, Note *note, const NoteOrder *order) {               \
        (void)note;                                                                                \
        return prepare(settings, kind, order);                                                     \
    }                                                                                              \
    const UnitType name##_unit = {sizeof(FilterSettings), sizeof(FilterState), prepare_##name, run}

FILTER_UNIT(low_pass, LOW_PASS);
FILTER_UNIT(high_pass, HIGH_PASS);
FILTER_UNIT(band_pass, BAND_PASS);
