// A function for each control.
#include "engine/pattern/functions/function.h"

// 'bd:3' means what "bd:3" does.
static Value sound_of(Maker *maker, Value pattern) {
    Value name = plain_of(pattern);
    const char *colon = value_is(name, VALUE_TEXT) ? strchr(value_string(name), ':') : NULL;
    Rat number = colon ? rat_parse(colon + 1, strlen(colon + 1)) : RAT_INVALID;
    if (!rat_valid(number))
        return pattern;
    Value bank = store_text(maker->store, value_string(name), (size_t)(colon - value_string(name)));
    return store_tuple(maker->store, (Value[]){bank, value_number(number)}, 2);
}

static Value set_control(const Checked *call, ControlId id, size_t argument) {
    Value values = call->arguments[argument];
    if (id == CONTROL_S)
        values = sound_of(call->maker, values);
    else if (control_type(id) != CONTROL_TAKES_TEXT)
        require_numbers(call->maker, call->function, values, argument_span(call, argument));
    else if (node_traits(values) & TRAIT_CONTROLS)
        maker_fail(call->maker, argument_span(call, argument), "`%s` needs words, not controls",
                   control_name(id));
    return with_control(call->maker, call->subject, id, values, ARITHMETIC_SET);
}

static Value build_control(const Checked *call) {
    return set_control(call, (ControlId)call->function->variant, 0);
}

static Value build_custom(const Checked *call) {
    const Function *known = function_find(value_string(call->arguments[0]));
    if (known && known->build == build_control)
        return set_control(call, (ControlId)known->variant, 1);
    Value control = NODE(call->maker, CONTROL, call->arguments[1], call->arguments[0]);
    return value_is_black(call->subject)
               ? control
               : combined(call->maker, call->subject, control, ARITHMETIC_SET);
}

// clang-format off
#define CONTROL(id, help, example, ...) \
    {{__VA_ARGS__}, "value", "p", build_control, help, example, SUBJECT_CONTROL, .variant = CONTROL_##id}

static const Function functions[] = {
    CONTROL(S, "The sound's name; `bd:3` also sets `n`, and `bd:3:0.8` the gain.",
            "s(\"bd sd:1\")", "s", "sound"),
    CONTROL(N, "Which of a bank's samples; for a synth, the pitch.",
            "s(\"bd sd\").n(\"0 1\")", "n", "number"),
    CONTROL(NOTE, "Semitones up from the sample's own pitch, or a note's name.",
            "s(\"bd sd\").note(\"c e\")", "note", "up"),
    CONTROL(MIDINOTE, "The pitch as a MIDI number: `note` + 60.",
            "s(\"bd sd\").midinote(\"60 67\")", "midinote"),
    CONTROL(OCTAVE, "The octave; 5 leaves the pitch alone.",
            "s(\"bd sd\").octave(\"4 6\")", "octave"),
    CONTROL(SPEED, "The rate of playing; negative is backwards.",
            "s(\"bd sd\").speed(\"1 -2\")", "speed"),
    CONTROL(UNIT, "What `speed` is in: 'r' a rate, 'c' cycles, 's' seconds.",
            "s(\"bd sd\").unit('c')", "unit"),
    CONTROL(BEGIN, "Where in the sample to start, from 0 to 1.",
            "s(\"bd sd\").begin(0.1)", "begin"),
    CONTROL(END, "Where in the sample to stop, from 0 to 1.", "s(\"bd sd\").end(0.5)", "end"),
    CONTROL(ACCELERATE, "Glides the speed; 1 ends twice as fast.",
            "s(\"bd sd\").accelerate(1)", "accelerate"),
    CONTROL(LOOP, "How many times the sample is played through.", "s(\"bd sd\").loop(2)", "loop"),
    CONTROL(LEGATO, "Cuts the sound after so many times its event's length.",
            "s(\"bd sd\").legato(0.5)", "legato", "clip"),
    CONTROL(SUSTAIN, "Cuts the sound after so many seconds.",
            "s(\"bd sd\").sustain(0.1)", "sustain", "sus"),
    CONTROL(CUT, "A group in which each sound stops the one before.",
            "s(\"bd sd\").cut(1)", "cut"),
    CONTROL(GAIN, "Loudness; the level is its fourth power.",
            "s(\"bd sd\").gain(\"1 0.8\")", "gain"),
    CONTROL(AMP, "Loudness, in a straight line; 0.4 unless set.", "s(\"bd sd\").amp(0.2)", "amp"),
    CONTROL(OVERGAIN, "Added to `gain` beyond its limit of 2.",
            "s(\"bd sd\").overgain(0.1)", "overgain"),
    CONTROL(PAN, "From 0, left, to 1, right.", "s(\"bd sd\").pan(\"0 1\")", "pan"),
    CONTROL(CHANNEL, "Adds half of this to `pan`.", "s(\"bd sd\").channel(1)", "channel"),
    CONTROL(FADETIME, "Seconds of fade at the end.",
            "s(\"bd sd\").fadeTime(0.01)", "fadeTime", "fadeOutTime"),
    CONTROL(ATTACK, "Seconds for the envelope to rise.",
            "s(\"bd sd\").attack(0.02)", "attack", "att"),
    CONTROL(HOLD, "Seconds for the envelope to stay up.",
            "s(\"bd sd\").hold(0.05).release(0.1)", "hold"),
    CONTROL(RELEASE, "Seconds for the envelope to fall.",
            "s(\"bd sd\").release(0.1)", "release", "rel"),
    CONTROL(CURVE, "Bends the envelope; 0 is straight.",
            "s(\"bd sd\").curve(-4).release(0.2)", "curve"),
    CONTROL(CUTOFF, "Low-pass filter, in Hz.",
            "s(\"bd sd\").cutoff(\"400 2000\")", "cutoff", "lpf", "ctf"),
    CONTROL(RESONANCE, "Of the low-pass filter, from 0 to 1.",
            "s(\"bd sd\").resonance(0.2).cutoff(800)", "resonance", "lpq"),
    CONTROL(HCUTOFF, "High-pass filter, in Hz.", "s(\"bd sd\").hcutoff(1000)", "hcutoff", "hpf"),
    CONTROL(HRESONANCE, "Of the high-pass filter, from 0 to 1.",
            "s(\"bd sd\").hresonance(0.2).hcutoff(800)", "hresonance", "hpq"),
    CONTROL(BANDF, "Band-pass filter, in Hz.", "s(\"bd sd\").bandf(900)", "bandf", "bpf"),
    CONTROL(BANDQ, "How narrow the band is, from 1 up.",
            "s(\"bd sd\").bandq(2).bandf(900)", "bandq", "bpq"),
    CONTROL(SHAPE, "Distortion, from 0 to just under 1.", "s(\"bd sd\").shape(0.5)", "shape"),
    CONTROL(CRUSH, "Bits to keep, from 16 down to 1.", "s(\"bd sd\").crush(4)", "crush"),
    CONTROL(COARSE, "Holds each sample for so many.", "s(\"bd sd\").coarse(8)", "coarse"),
    CONTROL(VOWEL, "A formant filter: a, e, i, o or u.", "s(\"bd sd\").vowel(\"a o\")", "vowel"),
    CONTROL(TREMOLORATE, "Of the tremolo, in Hz.",
            "s(\"bd sd\").tremolorate(12).tremolodepth(0.5)", "tremolorate", "tremr"),
    CONTROL(TREMOLODEPTH, "Of the tremolo, from 0 to 1.",
            "s(\"bd sd\").tremolodepth(0.5).tremolorate(12)", "tremolodepth", "tremdp"),
    CONTROL(PHASERRATE, "Of the phaser, in Hz.",
            "s(\"bd sd\").phaserrate(2).phaserdepth(0.5)", "phaserrate", "phasr"),
    CONTROL(PHASERDEPTH, "Of the phaser, from 0 to 1.",
            "s(\"bd sd\").phaserdepth(0.5).phaserrate(2)", "phaserdepth", "phasdp"),
    CONTROL(ORBIT, "Which delay and reverb the sound goes through.",
            "s(\"bd sd\").orbit(1)", "orbit"),
    CONTROL(DELAY, "The level of the orbit's echoes, from 0 to 1.",
            "s(\"bd sd\").delay(0.4).delaytime(0.2)", "delay"),
    CONTROL(DELAYTIME, "Seconds between echoes; cycles with `lock(1)`.",
            "s(\"bd sd\").delaytime(0.2).delay(0.4)", "delaytime", "delayt", "dt"),
    CONTROL(DELAYFEEDBACK, "How much of each echo comes again, from 0 to 1.",
            "s(\"bd sd\").delayfeedback(0.5).delay(0.4)", "delayfeedback", "delayfb", "dfb"),
    CONTROL(LOCK, "With 1, `delaytime` is in cycles.",
            "s(\"bd sd\").lock(1).delaytime(3/16).delay(0.4)", "lock"),
    CONTROL(ROOM, "The level sent to the orbit's reverb, from 0 to 1.",
            "s(\"bd sd\").room(0.3)", "room"),
    CONTROL(SIZE, "How long the reverb is, from 0 to just under 1.",
            "s(\"bd sd\").size(0.8).room(0.3)", "size", "sz", "roomsize"),
    CONTROL(DRY, "Turns the reverb's output down, from 0 to 1.",
            "s(\"bd sd\").dry(0.5).room(0.3)", "dry"),
    CONTROL(NUDGE, "Seconds by which the sound comes late.",
            "s(\"bd sd\").nudge(\"0 0.02\")", "nudge"),
    CONTROL(LAG, "Seconds added to the onset by whatever plays it.",
            "s(\"bd sd\").lag(0.01)", "lag"),
    CONTROL(OFFSET, "As `lag`, multiplied by the speed.", "s(\"bd sd\").offset(0.01)", "offset"),
    CONTROL(DUCK, "An orbit that this sound turns down.", "s(\"bd sd\").duck(1)", "duck"),
    CONTROL(DUCKDEPTH, "How far that orbit is turned down, from 0 to 1.",
            "s(\"bd sd\").duckdepth(0.8).duck(1)", "duckdepth"),
    CONTROL(DUCKTIME, "Seconds for that orbit to come back.",
            "s(\"bd sd\").ducktime(0.2).duck(1)", "ducktime"),
    CONTROL(MIDICHAN, "The MIDI channel, from 0 to 15.", "s(\"bd sd\").midichan(9)", "midichan"),
    CONTROL(CCN, "The MIDI controller that `ccv` is sent to.",
            "s(\"bd sd\").ccn(74).ccv(64)", "ccn"),
    CONTROL(CCV, "A MIDI controller's value, from 0 to 127.",
            "s(\"bd sd\").ccv(\"0 127\").ccn(74)", "ccv"),
    CONTROL(VELOCITY, "How hard a MIDI note is struck, from 0 to 1.",
            "s(\"bd sd\").velocity(0.8)", "velocity"),
    CONTROL(LIMITERTYPE, "SuperDirt's limiter: 0 off, 1 on, 2 a soft clip.",
            "s(\"bd sd\").limitertype(2)", "limitertype"),
    CONTROL(OSC, "The OSC address that the event is sent to.",
            "s(\"bd sd\").osc('/lights')", "osc"),
    {{"p"}, "name, value", "tp", build_custom,
     "A control of your own, for SuperDirt or OSC.",
     "s(\"bd sd\").p('squiz', \"2 4\")", .subject = SUBJECT_CONTROL},
};
// clang-format on

TOPIC(controls, "Controls", functions);
