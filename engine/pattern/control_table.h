// The table of controls, one row each. It is included wherever a list of them is needed:
//
//   CONTROL(ID, (name, aliases...), type, default, least, most, traits, help, example)
//
// The sampler reads a number as `default` if it is absent or not finite, and holds it between
// `least` and `most`. The traits are those of ControlTrait, without their prefix. Events list their
// controls in this order, and patterns find the first 63 a little sooner than the rest.
// clang-format off
CONTROL(S, ("s", "sound"), TEXT, 0, 0, 0, SAMPLER | DIRT | MIDI,
        "The sound's name; `bd:3` also sets `n`, and `bd:3:0.8` the gain.", "s(\"bd sd:1\")")
CONTROL(N, ("n", "number"), NUMBER, 0, -WHOLE, WHOLE, SAMPLER | DIRT | MIDI,
        "Which of a bank's samples; for a synth, the pitch.", "s(\"bd sd\").n(\"0 1\")")
CONTROL(NOTE, ("note", "up"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "Semitones up from the sample's own pitch, or a note's name.", "s(\"bd sd\").note(\"c e\")")
CONTROL(MIDINOTE, ("midinote"), NUMBER, 60, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "The pitch as a MIDI number: `note` + 60.", "s(\"bd sd\").midinote(\"60 67\")")
CONTROL(OCTAVE, ("octave"), INTEGER, 5, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "The octave; 5 leaves the pitch alone.", "s(\"bd sd\").octave(\"4 6\")")
CONTROL(SPEED, ("speed"), NUMBER, 1, -ANY, ANY, SAMPLER | DIRT,
        "The rate of playing; negative is backwards.", "s(\"bd sd\").speed(\"1 -2\")")
CONTROL(UNIT, ("unit"), TEXT, 0, 0, 0, SAMPLER | DIRT,
        "What `speed` is in: 'r' a rate, 'c' cycles, 's' seconds.", "s(\"bd sd\").unit('c')")
CONTROL(BEGIN, ("begin"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Where in the sample to start, from 0 to 1.", "s(\"bd sd\").begin(0.1)")
CONTROL(END, ("end"), NUMBER, 1, 0, 1, SAMPLER | DIRT,
        "Where in the sample to stop, from 0 to 1.", "s(\"bd sd\").end(0.5)")
CONTROL(ACCELERATE, ("accelerate"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT,
        "Glides the speed; 1 ends twice as fast.", "s(\"bd sd\").accelerate(1)")
CONTROL(LOOP, ("loop"), NUMBER, 1, -ANY, ANY, SAMPLER | DIRT,
        "How many times the sample is played through.", "s(\"bd sd\").loop(2)")
CONTROL(LEGATO, ("legato", "clip"), NUMBER, 1, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "Cuts the sound after so many times its event's length.", "s(\"bd sd\").legato(0.5)")
CONTROL(SUSTAIN, ("sustain", "sus"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "Cuts the sound after so many seconds.", "s(\"bd sd\").sustain(0.1)")
CONTROL(CUT, ("cut"), INTEGER, 0, -WHOLE, WHOLE, SAMPLER | DIRT,
        "A group in which each sound stops the one before.", "s(\"bd sd\").cut(1)")
CONTROL(GAIN, ("gain"), NUMBER, 1, -2, 2, SAMPLER | DIRT | MIDI | MOVES,
        "Loudness; the level is its fourth power.", "s(\"bd sd\").gain(\"1 0.8\")")
CONTROL(AMP, ("amp"), NUMBER, 0.4, -1000, 1000, SAMPLER | DIRT | MIDI | MOVES,
        "Loudness, in a straight line; 0.4 unless set.", "s(\"bd sd\").amp(0.2)")
CONTROL(OVERGAIN, ("overgain"), NUMBER, 0, 0, 1000, SAMPLER | DIRT | MIDI,
        "Added to `gain` beyond its limit of 2.", "s(\"bd sd\").overgain(0.1)")
CONTROL(PAN, ("pan"), NUMBER, 0.5, -WHOLE, WHOLE, SAMPLER | DIRT | MOVES,
        "From 0, left, to 1, right.", "s(\"bd sd\").pan(\"0 1\")")
CONTROL(CHANNEL, ("channel"), INTEGER, 0, -WHOLE, WHOLE, SAMPLER | DIRT,
        "Adds half of this to `pan`.", "s(\"bd sd\").channel(1)")
CONTROL(FADETIME, ("fadeTime", "fadeOutTime"), NUMBER, 0.001, 0, 3600, SAMPLER | DIRT,
        "Seconds of fade at the end.", "s(\"bd sd\").fadeTime(0.01)")
CONTROL(ATTACK, ("attack", "att"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds for the envelope to rise.", "s(\"bd sd\").attack(0.02)")
CONTROL(HOLD, ("hold"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds for the envelope to stay up.", "s(\"bd sd\").hold(0.05).release(0.1)")
CONTROL(RELEASE, ("release", "rel"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds for the envelope to fall.", "s(\"bd sd\").release(0.1)")
CONTROL(CURVE, ("curve"), NUMBER, 0, -50, 50, SAMPLER | DIRT,
        "Bends the envelope; 0 is straight.", "s(\"bd sd\").curve(-4).release(0.2)")
CONTROL(CUTOFF, ("cutoff", "lpf", "ctf"), NUMBER, 1e6, 0, 1e6, SAMPLER | DIRT | MOVES,
        "Low-pass filter, in Hz.", "s(\"bd sd\").cutoff(\"400 2000\")")
CONTROL(RESONANCE, ("resonance", "lpq"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Of the low-pass filter, from 0 to 1.", "s(\"bd sd\").resonance(0.2).cutoff(800)")
CONTROL(HCUTOFF, ("hcutoff", "hpf"), NUMBER, 0, 0, 1e6, SAMPLER | DIRT | MOVES,
        "High-pass filter, in Hz.", "s(\"bd sd\").hcutoff(1000)")
CONTROL(HRESONANCE, ("hresonance", "hpq"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Of the high-pass filter, from 0 to 1.", "s(\"bd sd\").hresonance(0.2).hcutoff(800)")
CONTROL(BANDF, ("bandf", "bpf"), NUMBER, 0, 0, 1e6, SAMPLER | DIRT | MOVES,
        "Band-pass filter, in Hz.", "s(\"bd sd\").bandf(900)")
CONTROL(BANDQ, ("bandq", "bpq"), NUMBER, 1, 1, 1000, SAMPLER | DIRT,
        "How narrow the band is, from 1 up.", "s(\"bd sd\").bandq(2).bandf(900)")
CONTROL(SHAPE, ("shape"), NUMBER, 0, 0, 0.9999, SAMPLER | DIRT,
        "Distortion, from 0 to just under 1.", "s(\"bd sd\").shape(0.5)")
CONTROL(CRUSH, ("crush"), NUMBER, 24, 0, 24, SAMPLER | DIRT,
        "Bits to keep, from 16 down to 1.", "s(\"bd sd\").crush(4)")
CONTROL(COARSE, ("coarse"), NUMBER, 1, 1, 1e6, SAMPLER | DIRT,
        "Holds each sample for so many.", "s(\"bd sd\").coarse(8)")
CONTROL(VOWEL, ("vowel"), TEXT, 0, 0, 0, SAMPLER | DIRT,
        "A formant filter: a, e, i, o or u.", "s(\"bd sd\").vowel(\"a o\")")
CONTROL(TREMOLORATE, ("tremolorate", "tremr"), NUMBER, 0, -1e5, 1e5, SAMPLER | DIRT,
        "Of the tremolo, in Hz.", "s(\"bd sd\").tremolorate(12).tremolodepth(0.5)")
CONTROL(TREMOLODEPTH, ("tremolodepth", "tremdp"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Of the tremolo, from 0 to 1.", "s(\"bd sd\").tremolodepth(0.5).tremolorate(12)")
CONTROL(PHASERRATE, ("phaserrate", "phasr"), NUMBER, 0, -1e5, 1e5, SAMPLER | DIRT,
        "Of the phaser, in Hz.", "s(\"bd sd\").phaserrate(2).phaserdepth(0.5)")
CONTROL(PHASERDEPTH, ("phaserdepth", "phasdp"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Of the phaser, from 0 to 1.", "s(\"bd sd\").phaserdepth(0.5).phaserrate(2)")
CONTROL(ORBIT, ("orbit"), INTEGER, 0, -WHOLE, WHOLE, SAMPLER | DIRT,
        "Which delay and reverb the sound goes through.", "s(\"bd sd\").orbit(1)")
CONTROL(DELAY, ("delay"), NUMBER, 0, 0, 4, SAMPLER | DIRT,
        "The level of the orbit's echoes, from 0 to 1.", "s(\"bd sd\").delay(0.4).delaytime(0.2)")
CONTROL(DELAYTIME, ("delaytime", "delayt", "dt"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds between echoes; cycles with `lock(1)`.", "s(\"bd sd\").delaytime(0.2).delay(0.4)")
CONTROL(DELAYFEEDBACK, ("delayfeedback", "delayfb", "dfb"), NUMBER, 0, -1, 1, SAMPLER | DIRT,
        "How much of each echo comes again, from 0 to 1.",
        "s(\"bd sd\").delayfeedback(0.5).delay(0.4)")
CONTROL(LOCK, ("lock"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT,
        "With 1, `delaytime` is in cycles.", "s(\"bd sd\").lock(1).delaytime(3/16).delay(0.4)")
CONTROL(ROOM, ("room"), NUMBER, 0, 0, 4, SAMPLER | DIRT,
        "The level sent to the orbit's reverb, from 0 to 1.", "s(\"bd sd\").room(0.3)")
CONTROL(SIZE, ("size", "sz", "roomsize"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "How long the reverb is, from 0 to just under 1.", "s(\"bd sd\").size(0.8).room(0.3)")
CONTROL(DRY, ("dry"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "Turns the reverb's output down, from 0 to 1.", "s(\"bd sd\").dry(0.5).room(0.3)")
CONTROL(NUDGE, ("nudge"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "Seconds by which the sound comes late.", "s(\"bd sd\").nudge(\"0 0.02\")")
CONTROL(LAG, ("lag"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "Seconds added to the onset by whatever plays it.", "s(\"bd sd\").lag(0.01)")
CONTROL(OFFSET, ("offset"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT,
        "As `lag`, multiplied by the speed.", "s(\"bd sd\").offset(0.01)")
CONTROL(DUCK, ("duck"), INTEGER, 0, -WHOLE, WHOLE, SAMPLER,
        "An orbit that this sound turns down.", "s(\"bd sd\").duck(1)")
CONTROL(DUCKDEPTH, ("duckdepth"), NUMBER, 0.8, 0, 1, SAMPLER,
        "How far that orbit is turned down, from 0 to 1.", "s(\"bd sd\").duckdepth(0.8).duck(1)")
CONTROL(DUCKTIME, ("ducktime"), NUMBER, 0.2, 0.005, 60, SAMPLER,
        "Seconds for that orbit to come back.", "s(\"bd sd\").ducktime(0.2).duck(1)")
CONTROL(MIDICHAN, ("midichan"), INTEGER, 0, 0, 15, DIRT | MIDI,
        "The MIDI channel, from 0 to 15.", "s(\"bd sd\").midichan(9)")
CONTROL(CCN, ("ccn"), INTEGER, 0, 0, 127, MIDI,
        "The MIDI controller that `ccv` is sent to.", "s(\"bd sd\").ccn(74).ccv(64)")
CONTROL(CCV, ("ccv"), NUMBER, 0, 0, 127, MIDI,
        "A MIDI controller's value, from 0 to 127.", "s(\"bd sd\").ccv(\"0 127\").ccn(74)")
CONTROL(VELOCITY, ("velocity"), NUMBER, 100.0 / 127, 0, ANY, MIDI,
        "How hard a MIDI note is struck, from 0 to 1.", "s(\"bd sd\").velocity(0.8)")
CONTROL(LIMITERTYPE, ("limitertype"), INTEGER, 1, 0, 2, DIRT,
        "SuperDirt's limiter: 0 off, 1 on, 2 a soft clip.", "s(\"bd sd\").limitertype(2)")
CONTROL(OSC, ("osc"), TEXT, 0, 0, 0, 0,
        "The OSC address that the event is sent to.", "s(\"bd sd\").osc('/lights')")
// clang-format on
