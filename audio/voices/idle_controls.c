#include "audio/voices/idle_controls.h"

#include "audio/banks/wavetable.h"
#include "audio/voices/filter.h"

static bool within(ControlId id, ControlId first, ControlId last) {
    return id >= first && id <= last;
}

static const char *source_lacks(ControlId id, const ControlSet *controls, const Wavetable *table) {
    if (within(id, CONTROL_LOOPBEGIN, CONTROL_LOOPEND) && table)
        return "a sample";
    if (within(id, CONTROL_PW, CONTROL_PWSWEEP) && !(table && table->waveform == WAVEFORM_PULSE))
        return "the sound 'pulse'";
    if (within(id, CONTROL_UNISON, CONTROL_SPREAD) && !table)
        return "an oscillator, such as 'supersaw'";
    if (within(id, CONTROL_DETUNE, CONTROL_SPREAD) && table &&
        table->waveform != WAVEFORM_SUPERSAW && !controls_have(controls, CONTROL_UNISON))
        return "`unison`";
    if (within(id, CONTROL_WT, CONTROL_WTDEPTH) && !(table && table->waveform == WAVEFORM_TABLE))
        return "a wavetable, such as 'wt_basic'";
    return NULL;
}

const char *control_lacks(ControlId id, const ControlSet *controls, const Sample *sample) {
    static const struct {
        ControlId first, last, needed;
        const char *name;
    } groups[] = {
        {CONTROL_LPENV, CONTROL_LPRELEASE, CONTROL_CUTOFF, "`cutoff`"},
        {CONTROL_HPENV, CONTROL_HPRELEASE, CONTROL_HCUTOFF, "`hcutoff`"},
        {CONTROL_BPENV, CONTROL_BPRELEASE, CONTROL_BANDF, "`bandf`"},
        {CONTROL_VIBMOD, CONTROL_VIBMOD, CONTROL_VIB, "`vib`"},
        {CONTROL_FMH, CONTROL_FMENV, CONTROL_FM, "`fm`"},
        {CONTROL_KCUTOFF, CONTROL_KCUTOFF, CONTROL_KRUSH, "`krush`"},
        {CONTROL_RINGF, CONTROL_RINGDF, CONTROL_RING, "`ring`"},
    };
    if (id < CONTROL_LOOPBEGIN)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (within(id, groups[i].first, groups[i].last) &&
            !controls_have(controls, groups[i].needed))
            return groups[i].name;
    if (id == CONTROL_DRIVE &&
        (!controls_have(controls, CONTROL_CUTOFF) || filter_slope(controls) != SLOPE_LADDER))
        return "`cutoff` and ftype('ladder')";
    return source_lacks(id, controls, sample->wavetable);
}
