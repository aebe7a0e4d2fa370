// The table of controls, one row each. It is included wherever a list of them is needed:
//
//   CONTROL(ID, (name, aliases...), type, default, least, most, traits, help, example)
//
// The sampler reads a number as `default` if it is absent or not finite, and holds it between
// `least` and `most`. The traits are short for those of ControlTrait. Events list their
// controls in this order, and patterns find the first 63 a little sooner than the rest.
// clang-format off
CONTROL(S, ("s", "sound"), TEXT, 0, 0, 0, SAMPLER | DIRT | MIDI,
        "The sound's name; `bd:3` also sets `n`, and `bd:3:0.8` the gain.", "s(\"bd sd:1\")")
CONTROL(N, ("n", "number"), NUMBER, 0, -WHOLE, WHOLE, SAMPLER | DIRT | MIDI | MOVES,
        "Which of a bank's samples; for a synth, the pitch.", "s(\"bd sd\").n(\"0 1\")")
CONTROL(NOTE, ("note", "up"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT | MIDI | MOVES,
        "Semitones up from the sample's own pitch, or a note's name.", "s(\"bd sd\").note(\"c e\")")
CONTROL(MIDINOTE, ("midinote"), NUMBER, 60, -ANY, ANY, SAMPLER | DIRT | MIDI | MOVES,
        "The pitch as a MIDI number: `note` + 60.", "s(\"bd sd\").midinote(\"60 67\")")
CONTROL(OCTAVE, ("octave"), INTEGER, 5, -ANY, ANY, SAMPLER | DIRT | MIDI,
        "The octave; 5 leaves the pitch alone.", "s(\"bd sd\").octave(\"4 6\")")
CONTROL(SPEED, ("speed"), NUMBER, 1, -ANY, ANY, SAMPLER | DIRT | MOVES,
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
CONTROL(GAIN, ("gain"), NUMBER, 1, -2, 2, SAMPLER | DIRT | MIDI | MOVES | FOLLOWS,
        "Loudness; the level is its fourth power.", "s(\"bd sd\").gain(\"1 0.8\")")
CONTROL(AMP, ("amp"), NUMBER, 0.4, -1000, 1000, SAMPLER | DIRT | MIDI | MOVES | FOLLOWS,
        "Loudness, in a straight line; 0.4 unless set.", "s(\"bd sd\").amp(0.2)")
CONTROL(OVERGAIN, ("overgain"), NUMBER, 0, 0, 1000, SAMPLER | DIRT | MIDI | MOVES,
        "Added to `gain` beyond its limit of 2.", "s(\"bd sd\").overgain(0.1)")
CONTROL(PAN, ("pan"), NUMBER, 0.5, -WHOLE, WHOLE, SAMPLER | DESK | DIRT | MOVES | FOLLOWS,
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
CONTROL(CUTOFF, ("cutoff", "lpf", "ctf"), NUMBER, 1e6, 0, 1e6, SAMPLER | DESK | DIRT | MOVES | FOLLOWS,
        "Low-pass filter, in Hz; `800:0.2:3` also sets `resonance` and `lpenv`.", "s(\"bd sd\").cutoff(\"400 2000\")")
CONTROL(RESONANCE, ("resonance", "lpq"), NUMBER, 0, 0, 1, SAMPLER | DESK | DIRT | MOVES,
        "Of the low-pass filter, from 0 to 1.", "s(\"bd sd\").resonance(0.2).cutoff(800)")
CONTROL(HCUTOFF, ("hcutoff", "hpf"), NUMBER, 0, 0, 1e6, SAMPLER | DESK | DIRT | MOVES | FOLLOWS,
        "High-pass filter, in Hz.", "s(\"bd sd\").hcutoff(1000)")
CONTROL(HRESONANCE, ("hresonance", "hpq"), NUMBER, 0, 0, 1, SAMPLER | DESK | DIRT | MOVES,
        "Of the high-pass filter, from 0 to 1.", "s(\"bd sd\").hresonance(0.2).hcutoff(800)")
CONTROL(BANDF, ("bandf", "bpf"), NUMBER, 0, 0, 1e6, SAMPLER | DIRT | MOVES | FOLLOWS,
        "Band-pass filter, in Hz.", "s(\"bd sd\").bandf(900)")
CONTROL(BANDQ, ("bandq", "bpq"), NUMBER, 1, 1, 1000, SAMPLER | DIRT | MOVES,
        "How narrow the band is, from 1 up.", "s(\"bd sd\").bandq(2).bandf(900)")
CONTROL(SHAPE, ("shape"), NUMBER, 0, 0, 0.9999, SAMPLER | DIRT | MOVES,
        "Distortion, from 0 to just under 1.", "s(\"bd sd\").shape(0.5)")
CONTROL(CRUSH, ("crush"), NUMBER, 24, 0, 24, SAMPLER | DIRT | MOVES,
        "Bits to keep, from 16 down to 1.", "s(\"bd sd\").crush(4)")
CONTROL(COARSE, ("coarse"), NUMBER, 1, 1, 1e6, SAMPLER | DIRT | MOVES,
        "Holds each sample for so many.", "s(\"bd sd\").coarse(8)")
CONTROL(VOWEL, ("vowel"), TEXT, 0, 0, 0, SAMPLER | DIRT,
        "A formant filter: a, e, i, o or u.", "s(\"bd sd\").vowel(\"a o\")")
CONTROL(TREMOLORATE, ("tremolorate", "tremr"), NUMBER, 0, -1e5, 1e5, SAMPLER | DIRT | MOVES,
        "Of the tremolo, in Hz.", "s(\"bd sd\").tremolorate(12).tremolodepth(0.5)")
CONTROL(TREMOLODEPTH, ("tremolodepth", "tremdp"), NUMBER, 0, 0, 1, SAMPLER | DIRT | MOVES,
        "Of the tremolo, from 0 to 1.", "s(\"bd sd\").tremolodepth(0.5).tremolorate(12)")
CONTROL(PHASERRATE, ("phaserrate", "phasr"), NUMBER, 0, -1e5, 1e5, SAMPLER | DIRT | MOVES,
        "Of the phaser, in Hz.", "s(\"bd sd\").phaserrate(2).phaserdepth(0.5)")
CONTROL(PHASERDEPTH, ("phaserdepth", "phasdp"), NUMBER, 0, 0, 1, SAMPLER | DIRT | MOVES,
        "Of the phaser, from 0 to 1.", "s(\"bd sd\").phaserdepth(0.5).phaserrate(2)")
CONTROL(ORBIT, ("orbit"), INTEGER, 0, -WHOLE, WHOLE, SAMPLER | DIRT,
        "Which delay and reverb the sound goes through.", "s(\"bd sd\").orbit(1)")
CONTROL(DELAY, ("delay"), NUMBER, 0, 0, 4, SAMPLER | DIRT | MOVES,
        "The level of the orbit's echoes, from 0 to 1.", "s(\"bd sd\").delay(0.4).delaytime(0.2)")
CONTROL(DELAYTIME, ("delaytime", "delayt", "dt"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds between echoes; cycles with `lock(1)`.", "s(\"bd sd\").delaytime(0.2).delay(0.4)")
CONTROL(DELAYFEEDBACK, ("delayfeedback", "delayfb", "dfb"), NUMBER, 0, -1, 1, SAMPLER | DIRT,
        "How much of each echo comes again, from 0 to 1.",
        "s(\"bd sd\").delayfeedback(0.5).delay(0.4)")
CONTROL(LOCK, ("lock"), NUMBER, 0, -ANY, ANY, SAMPLER | DIRT,
        "With 1, `delaytime` is in cycles.", "s(\"bd sd\").lock(1).delaytime(3/16).delay(0.4)")
CONTROL(ROOM, ("room"), NUMBER, 0, 0, 4, SAMPLER | DIRT | MOVES,
        "The level sent to the orbit's reverb, from 0 to 1.", "s(\"bd sd\").room(0.3)")
CONTROL(SIZE, ("size", "sz", "roomsize"), NUMBER, 0, 0, 1, SAMPLER | DIRT,
        "How long the reverb is, from 0 to just under 1.", "s(\"bd sd\").size(0.8).room(0.3)")
CONTROL(DRY, ("dry"), NUMBER, 0, 0, 1, SAMPLER | DIRT | MOVES,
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
CONTROL(CCN, ("ccn"), INTEGER, 0, 0, 127, DIRT | MIDI,
        "The MIDI controller that `ccv` is sent to.", "s(\"bd sd\").ccn(74).ccv(64)")
CONTROL(CCV, ("ccv"), NUMBER, 0, 0, 127, DIRT | MIDI,
        "A MIDI controller's value, from 0 to 127.", "s(\"bd sd\").ccv(\"0 127\").ccn(74)")
CONTROL(VELOCITY, ("velocity", "vel"), NUMBER, 1, 0, 1000, SAMPLER | DIRT | MIDI | MOVES,
        "How hard a note is struck, from 0 to 1; the level goes with it.", "s(\"bd sd\").velocity(0.8)")
CONTROL(LIMITERTYPE, ("limitertype"), INTEGER, 1, 0, 2, DIRT,
        "SuperDirt's limiter: 0 off, 1 on, 2 a soft clip.", "s(\"bd sd\").limitertype(2)")
CONTROL(OSC, ("osc"), TEXT, 0, 0, 0, 0,
        "The OSC address that the event is sent to.", "s(\"bd sd\").osc('/lights')")
CONTROL(FREQ, ("freq"), NUMBER, 261.6255653005986, 0.001, 1e6, SAMPLER | DIRT | MIDI | MOVES,
        "The pitch in Hz, in place of `note`.", "s(\"saw*2\").freq(\"110 220\")")
CONTROL(LOOPBEGIN, ("loopBegin", "loopb"), NUMBER, 0, 0, 1, SAMPLER,
        "Where in the sample a loop starts, from 0 to 1; it goes round while the event lasts.",
        "s(\"bd sd\").loopBegin(0.1).loopEnd(0.2)")
CONTROL(LOOPEND, ("loopEnd", "loope"), NUMBER, 1, 0, 1, SAMPLER,
        "Where in the sample that loop ends, from 0 to 1.", "s(\"bd sd\").loopEnd(0.05)")
CONTROL(DECAY, ("decay", "dec"), NUMBER, 0, 0, 3600, SAMPLER | DIRT,
        "Seconds for the envelope to fall to `sustainlevel`.", "s(\"saw*2\").decay(0.2)")
CONTROL(SUSTAINLEVEL, ("sustainlevel"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which a held note stays, from 0 to 1.",
        "s(\"saw*2\").sustainlevel(0.5).decay(0.1)")
CONTROL(ADSR, ("adsr"), NUMBER, 0, 0, 3600, SAMPLER,
        "Sets `attack`, `decay`, `sustainlevel` and `release` at once.",
        "s(\"saw*2\").adsr(\"0.01:0.1:0.5:0.2\")")
CONTROL(POSTGAIN, ("postgain"), NUMBER, 1, 0, 1000, SAMPLER | MOVES,
        "Loudness, in a straight line, after every effect.", "s(\"saw*2\").postgain(0.5)")
CONTROL(LPENV, ("lpenv", "lpe"), NUMBER, 1, -16, 16, SAMPLER | MOVES,
        "Octaves by which an envelope moves the low-pass filter.",
        "s(\"saw*2\").lpenv(3).cutoff(300)")
CONTROL(LPATTACK, ("lpattack", "lpa"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the low-pass envelope to rise.", "s(\"saw*2\").lpattack(0.1).cutoff(300)")
CONTROL(LPDECAY, ("lpdecay", "lpd"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the low-pass envelope to fall to `lpsustain`.",
        "s(\"saw*2\").lpdecay(0.2).cutoff(300)")
CONTROL(LPSUSTAIN, ("lpsustain", "lps"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the low-pass envelope stays, from 0 to 1.",
        "s(\"saw*2\").lpsustain(0.5).cutoff(300)")
CONTROL(LPRELEASE, ("lprelease", "lpr"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the low-pass envelope to fall once the event ends.",
        "s(\"saw*2\").lprelease(0.3).cutoff(300)")
CONTROL(HPENV, ("hpenv", "hpe"), NUMBER, 1, -16, 16, SAMPLER | MOVES,
        "Octaves by which an envelope moves the high-pass filter.",
        "s(\"saw*2\").hpenv(3).hcutoff(300)")
CONTROL(HPATTACK, ("hpattack", "hpa"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the high-pass envelope to rise.", "s(\"saw*2\").hpattack(0.1).hcutoff(300)")
CONTROL(HPDECAY, ("hpdecay", "hpd"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the high-pass envelope to fall to `hpsustain`.",
        "s(\"saw*2\").hpdecay(0.2).hcutoff(300)")
CONTROL(HPSUSTAIN, ("hpsustain", "hps"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the high-pass envelope stays, from 0 to 1.",
        "s(\"saw*2\").hpsustain(0.5).hcutoff(300)")
CONTROL(HPRELEASE, ("hprelease", "hpr"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the high-pass envelope to fall once the event ends.",
        "s(\"saw*2\").hprelease(0.3).hcutoff(300)")
CONTROL(BPENV, ("bpenv", "bpe"), NUMBER, 1, -16, 16, SAMPLER | MOVES,
        "Octaves by which an envelope moves the band-pass filter.",
        "s(\"saw*2\").bpenv(3).bandf(300)")
CONTROL(BPATTACK, ("bpattack", "bpa"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the band-pass envelope to rise.", "s(\"saw*2\").bpattack(0.1).bandf(300)")
CONTROL(BPDECAY, ("bpdecay", "bpd"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the band-pass envelope to fall to `bpsustain`.",
        "s(\"saw*2\").bpdecay(0.2).bandf(300)")
CONTROL(BPSUSTAIN, ("bpsustain", "bps"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the band-pass envelope stays, from 0 to 1.",
        "s(\"saw*2\").bpsustain(0.5).bandf(300)")
CONTROL(BPRELEASE, ("bprelease", "bpr"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the band-pass envelope to fall once the event ends.",
        "s(\"saw*2\").bprelease(0.3).bandf(300)")
CONTROL(FANCHOR, ("fanchor"), NUMBER, 0, 0, 1, SAMPLER,
        "Where a filter's frequency is in its envelope: 0 the bottom, 1 the top.",
        "s(\"saw*2\").fanchor(0.5).lpenv(3).cutoff(800)")
CONTROL(FTYPE, ("ftype"), TEXT, 0, 0, 0, SAMPLER,
        "The kind of filter: '12db', '24db' or 'ladder'.",
        "s(\"saw*2\").ftype('ladder').cutoff(800)")
CONTROL(DRIVE, ("drive"), NUMBER, 0.69, -2.3, 7.6, SAMPLER | DESK | MOVES,
        "How hard the ladder filter, or a `mix` line's bus, is driven; 0.69 more doubles it.",
        "s(\"saw*2\").drive(2).ftype('ladder').cutoff(800)")
CONTROL(DJF, ("djf"), NUMBER, 0.5, 0, 1, SAMPLER | DESK | DIRT | MOVES,
        "A DJ filter: low-pass below 0.5, high-pass above.", "s(\"saw*2\").djf(\"0.3 0.7\")")
CONTROL(PENV, ("penv"), NUMBER, 1, -120, 120, SAMPLER | MOVES,
        "Semitones by which an envelope moves the pitch.", "s(\"saw*2\").penv(12).pdecay(0.1)")
CONTROL(PATTACK, ("pattack", "patt"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the pitch envelope to rise.", "s(\"saw*2\").pattack(0.1).penv(12)")
CONTROL(PDECAY, ("pdecay", "pdec"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the pitch envelope to fall to `psustain`.",
        "s(\"saw*2\").pdecay(0.2).penv(12)")
CONTROL(PSUSTAIN, ("psustain", "psus"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the pitch envelope stays, from 0 to 1.",
        "s(\"saw*2\").psustain(0.5).penv(12)")
CONTROL(PRELEASE, ("prelease", "prel"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the pitch envelope to fall once the event ends.",
        "s(\"saw*2\").prelease(0.3).penv(12)")
CONTROL(PCURVE, ("pcurve"), INTEGER, 0, 0, 1, SAMPLER,
        "With 1, the pitch envelope is exponential, as a drum needs.",
        "s(\"saw*2\").pcurve(1).penv(24).pdecay(0.2)")
CONTROL(PANCHOR, ("panchor"), NUMBER, 0, 0, 1, SAMPLER,
        "Where the note is in the pitch envelope: 0 the bottom, 1 the top.",
        "s(\"saw*2\").panchor(0.5).penv(12)")
CONTROL(VIB, ("vib", "vibrato", "v"), NUMBER, 0, 0, 1000, SAMPLER | MOVES,
        "Vibrato, in Hz; `4:0.5` also sets `vibmod`.", "s(\"saw*2\").vib(5)")
CONTROL(VIBMOD, ("vibmod", "vmod"), NUMBER, 0.5, -120, 120, SAMPLER | MOVES,
        "Semitones that the vibrato goes each way.", "s(\"saw*2\").vibmod(0.2).vib(5)")
CONTROL(GLIDE, ("glide"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds to slide from the pitch of the voice's last note.",
        "s(\"saw*2\").glide(0.1).note(\"0 7\")")
CONTROL(MONO, ("mono"), INTEGER, 0, 0, 1, SAMPLER,
        "With 1, one note at a time; notes that touch are tied into one.",
        "s(\"saw*2\").mono(1).glide(0.1).note(\"0 7\")")
CONTROL(FM, ("fm", "fmi"), NUMBER, 0, -1000, 1000, SAMPLER | MOVES,
        "Frequency modulation, by its index; `2:1.5` also sets `fmh`.", "s(\"sine*2\").fm(2)")
CONTROL(FMH, ("fmh"), NUMBER, 1, -1000, 1000, SAMPLER | MOVES,
        "The modulator's frequency, as a multiple of the note's.", "s(\"sine*2\").fmh(1.5).fm(2)")
CONTROL(FMATTACK, ("fmattack", "fmatt"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the FM envelope to rise.", "s(\"sine*2\").fmattack(0.1).fm(4)")
CONTROL(FMDECAY, ("fmdecay", "fmdec"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the FM envelope to fall to `fmsustain`.", "s(\"sine*2\").fmdecay(0.2).fm(4)")
CONTROL(FMSUSTAIN, ("fmsustain", "fmsus"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the FM envelope stays, from 0 to 1.",
        "s(\"sine*2\").fmsustain(0.5).fm(4)")
CONTROL(FMRELEASE, ("fmrelease", "fmrel"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the FM envelope to fall once the event ends.",
        "s(\"sine*2\").fmrelease(0.3).fm(4)")
CONTROL(FMENV, ("fmenv"), TEXT, 0, 0, 0, SAMPLER,
        "The shape of the FM envelope: 'exp' or 'lin'.",
        "s(\"sine*2\").fmenv('lin').fmdecay(0.2).fm(4)")
CONTROL(PW, ("pw"), NUMBER, 0.5, -1, 1, SAMPLER | MOVES,
        "How lopsided `pulse` is: 0 is a square, and near 1 a thin spike.",
        "s(\"pulse*2\").pw(0.8)")
CONTROL(PWRATE, ("pwrate"), NUMBER, 1, 0, 1000, SAMPLER | MOVES,
        "Sweeps `pw`, in Hz.", "s(\"pulse*2\").pwrate(2)")
CONTROL(PWSWEEP, ("pwsweep"), NUMBER, 0.3, 0, 4, SAMPLER | MOVES,
        "How wide that sweep is, from end to end.", "s(\"pulse*2\").pwsweep(0.6)")
CONTROL(UNISON, ("unison"), INTEGER, 1, 1, 16, SAMPLER,
        "How many detuned copies of an oscillator play; 5 for `supersaw`.",
        "s(\"supersaw*2\").unison(7)")
CONTROL(DETUNE, ("detune", "det"), NUMBER, 0.18, -24, 24, SAMPLER | DIRT | MOVES,
        "Semitones from the lowest of those copies to the highest.",
        "s(\"supersaw*2\").detune(0.4)")
CONTROL(SPREAD, ("spread"), NUMBER, 0.6, 0, 1, SAMPLER | MOVES,
        "How far they are spread to left and right, from 0 to 1.", "s(\"supersaw*2\").spread(1)")
CONTROL(WT, ("wt", "wavetablePosition"), NUMBER, 0, 0, 1, SAMPLER | MOVES,
        "The position in a wavetable, from 0 to 1.", "s(\"wt_basic*2\").wt(\"0.2 0.8\")")
CONTROL(WTENV, ("wtenv"), NUMBER, 0.5, -1, 1, SAMPLER | MOVES,
        "How far an envelope moves that position.", "s(\"wt_basic*2\").wtenv(1)")
CONTROL(WTATTACK, ("wtattack", "wtatt"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the wavetable's envelope to rise.", "s(\"wt_basic*2\").wtattack(0.1)")
CONTROL(WTDECAY, ("wtdecay", "wtdec"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the wavetable's envelope to fall to `wtsustain`.",
        "s(\"wt_basic*2\").wtdecay(0.2)")
CONTROL(WTSUSTAIN, ("wtsustain", "wtsus"), NUMBER, 1, 0, 1, SAMPLER,
        "The level at which the wavetable's envelope stays, from 0 to 1.",
        "s(\"wt_basic*2\").wtsustain(0.5)")
CONTROL(WTRELEASE, ("wtrelease", "wtrel"), NUMBER, 0, 0, 3600, SAMPLER,
        "Seconds for the wavetable's envelope to fall once the event ends.",
        "s(\"wt_basic*2\").wtrelease(0.3)")
CONTROL(WTRATE, ("wtrate"), NUMBER, 1, 0, 1000, SAMPLER | MOVES,
        "Sweeps the position, in Hz.", "s(\"wt_basic*2\").wtrate(2)")
CONTROL(WTDEPTH, ("wtdepth"), NUMBER, 0.5, -1, 1, SAMPLER | MOVES,
        "How far that sweep goes.", "s(\"wt_basic*2\").wtdepth(1)")
CONTROL(DISTORT, ("distort", "dist"), NUMBER, 0, 0, 20, SAMPLER | DIRT | MOVES,
        "Distortion, from 0 to about 10; `3:0.5` also sets `distortvol`.",
        "s(\"saw*2\").distort(2)")
CONTROL(DISTORTVOL, ("distortvol", "distvol"), NUMBER, 1, 0, 1, SAMPLER | MOVES,
        "The level after `distort`, from 0 to 1.", "s(\"saw*2\").distortvol(0.5).distort(2)")
CONTROL(TRIODE, ("triode"), NUMBER, 0, 0, 1000, SAMPLER | DIRT | MOVES,
        "A valve that squashes the lower half of the wave.", "s(\"saw*2\").triode(2)")
CONTROL(KRUSH, ("krush"), NUMBER, 0, 0, 1000, SAMPLER | DIRT | MOVES,
        "A filtered fuzz; from 0.5 up, none of the dry sound is left.", "s(\"saw*2\").krush(3)")
CONTROL(KCUTOFF, ("kcutoff"), NUMBER, 4000, 0, 10000, SAMPLER | DIRT | MOVES,
        "That fuzz's low-pass filter, in Hz.", "s(\"saw*2\").kcutoff(1500).krush(3)")
CONTROL(SQUIZ, ("squiz"), NUMBER, 1, 1, 64, SAMPLER | DIRT | MOVES,
        "Plays each swing of the wave so many times as fast, with gaps between.",
        "s(\"saw*2\").squiz(2)")
CONTROL(RING, ("ring"), NUMBER, 0, -16, 16, SAMPLER | DIRT | MOVES,
        "How much ring modulation is added.", "s(\"saw*2\").ring(1).ringf(300)")
CONTROL(RINGF, ("ringf"), NUMBER, 20, 20, 20000, SAMPLER | DIRT | MOVES,
        "Its frequency, in Hz.", "s(\"saw*2\").ringf(300).ring(1)")
CONTROL(RINGDF, ("ringdf"), NUMBER, 0, -20000, 20000, SAMPLER | DIRT,
        "Hz by which that slides over the first second.",
        "s(\"saw*2\").ringdf(500).ringf(300).ring(1)")
CONTROL(BANK, ("bank"), TEXT, 0, 0, 0, SAMPLER,
        "The drum machine, pack or SoundFont that `s` is taken from.", "s(\"bd sd\").bank('tr909')")
CONTROL(FADER, ("fader"), NUMBER, 1, 0, 16, DESK,
        "The level of a voice's sum, in a straight line; 0.5 is 6 dB down.",
        "s(\"bd sd\").fader(0.5)")
CONTROL(EQLOW, ("eqlow"), NUMBER, 0, -60, 24, DESK,
        "Decibels added to the lows of a voice's sum.",
        "s(\"bd sd\").eqlow(-6)")
CONTROL(EQMID, ("eqmid"), NUMBER, 0, -60, 24, DESK,
        "Decibels added to its middle.",
        "s(\"bd sd\").eqmid(3)")
CONTROL(EQHIGH, ("eqhigh"), NUMBER, 0, -60, 24, DESK,
        "Decibels added to its highs.",
        "s(\"bd sd\").eqhigh(3)")
CONTROL(EQLOWF, ("eqlowf"), NUMBER, 200, 20, 20000, DESK,
        "Where the lows end, in Hz.",
        "s(\"bd sd\").eqlowf(120).eqlow(3)")
CONTROL(EQMIDF, ("eqmidf"), NUMBER, 1000, 20, 20000, DESK,
        "The centre of the middle, in Hz.",
        "s(\"bd sd\").eqmidf(400).eqmid(-4)")
CONTROL(EQMIDQ, ("eqmidq"), NUMBER, 1, 0.1, 30, DESK,
        "How narrow the middle is.",
        "s(\"bd sd\").eqmidq(4).eqmid(-9)")
CONTROL(EQHIGHF, ("eqhighf"), NUMBER, 4000, 20, 20000, DESK,
        "Where the highs start, in Hz.",
        "s(\"bd sd\").eqhighf(8000).eqhigh(3)")
CONTROL(CHORUS, ("chorus"), NUMBER, 0, 0, 1, DESK,
        "How much chorus a voice's sum has, from 0 to 1.",
        "s(\"bd sd\").chorus(0.5)")
CONTROL(COMPRESSOR, ("compressor"), NUMBER, -30, -100, 0, DESK,
        "Turns down what passes this many decibels; `threshold:ratio:knee:attack:release`.",
        "s(\"bd sd\").compressor(\"-20:4\")")
CONTROL(COMPRESSORRATIO, ("compressorRatio"), NUMBER, 10, 1, 100, DESK,
        "The decibels over the threshold that become one.",
        "s(\"bd sd\").compressorRatio(4)")
CONTROL(COMPRESSORKNEE, ("compressorKnee"), NUMBER, 10, 0, 40, DESK,
        "The decibels over which it eases in.",
        "s(\"bd sd\").compressorKnee(0)")
CONTROL(COMPRESSORATTACK, ("compressorAttack"), NUMBER, 0.005, 0, 1, DESK,
        "Seconds that it takes to turn down.",
        "s(\"bd sd\").compressorAttack(0.02)")
CONTROL(COMPRESSORRELEASE, ("compressorRelease"), NUMBER, 0.05, 0, 10, DESK,
        "Seconds that it takes to let go.",
        "s(\"bd sd\").compressorRelease(0.2)")
CONTROL(SIDECHAIN, ("sidechain"), TEXT, 0, 0, 0, DESK,
        "The voice that the compressor listens to.",
        "s(\"bd sd\").sidechain('main')")
CONTROL(MIDIPORT, ("midiport"), TEXT, 0, 0, 0, MIDI,
        "Which `--midi` port it goes to: its place among them, from '0', or part of its name.",
        "s(\"bd sd\").midiport('minilogue')")
CONTROL(PROGNUM, ("progNum"), INTEGER, 0, 0, 127, DIRT | MIDI,
        "A MIDI program change, from 0 to 127.", "s(\"bd sd\").progNum(\"<4 11>\")")
CONTROL(MIDIBEND, ("midibend"), NUMBER, 0, -1, 1, MIDI,
        "MIDI pitch bend, from -1 to 1.", "s(\"bd sd\").midibend(\"0 0.5\")")
CONTROL(MIDITOUCH, ("miditouch"), NUMBER, 0, 0, 1, MIDI,
        "MIDI aftertouch for the whole channel, from 0 to 1.", "s(\"bd sd\").miditouch(\"0 1\")")
CONTROL(POLYTOUCH, ("polyTouch"), NUMBER, 0, 0, 1, MIDI,
        "MIDI aftertouch for the note's own key, from 0 to 1.", "s(\"bd sd\").polyTouch(0.5)")
CONTROL(DRUMKEY, ("drumkey"), INTEGER, 36, 0, 127, MIDI,
        "The key on MIDI's drum channel that stands for the sound.",
        "s(\"hh*4\").drumkey(44)")
// clang-format on
