// Names that people bring from Tidal, Strudel and SuperDirt. The nearest spelling would mislead.
#include "dsl/lower/lower.h"

static const struct {
    const char *names; // each between spaces
    const char *advice;
} FOREIGN[] = {
    {" setcps setCps setcpm setCpm setbpm cps ",
     "the tempo is a line of its own, as in !cps 0.5 or !bpm 120"},
    {" setDefaultVoicings addVoicings registerVoicings setVoicingRange ",
     "choose a style for each voice, as in .dict('rootless').voicing()"},
    {" leslie lrate lsize octer octersub octersubsub waveloss fshift fshiftnote fshiftphase "
     "comb smear scram binshift hbrick lbrick enhance freeze xsdelay tsdelay psrate psdisp "
     "voice semitone pitch1 pitch2 pitch3 lfo rate slide portamento partials real imag "
     "timescale overshape harmonic degree mtranspose ctranspose panspan pansplay panwidth "
     "fadeInTime modwheel expression ",
     "a synth's own control is set by its name, as in .p('waveloss', 2), and heard with --dirt"},
    {" pianoroll _pianoroll punchcard _punchcard scope _scope spiral _spiral color colour label "
     "log analyze fft ",
     "leave it out; `play --web` and `draw --roll` show the piece"},
    {" polymeterSteps ", "use polymeter(…).pace(n)"},
    {" filter filterValues filterHaps filterWhen ",
     "use mask, or fix with the controls to look for"},
    {" withValue fmap ", "use arithmetic on the pattern, as in .add(12), or apply(x => …)"},
    {" arpWith ", "give arp the numbers of the notes, as in arp(\"0 2 1\")"},
    {" jump jumpIn clutch anticipate wash histpan xfadeIn ",
     "use !quantize, or xfade with a net's progress"},
    {" mousex mousey mouseX mouseY keyDown whenKey cF cN cS cI ",
     "use cc(n) for a MIDI knob, or poke a net while it plays"},
    {" register ", "define a function with let, as in let up(x) = x.add(12); it chains like any"},
    {" runMarkov markovPat ",
     "write a net whose rival transitions have weights, under !conflict random"},
    {" stretch stripe slowstripe spaceOut distrib necklace smooth snowball soak swap chew grain "
     "splat fill tabby contrast fixRange unfixRange substruct randStruct randrun lindenmayer "
     "fadeIn fadeOut juxcut ghostWith timeLoop trigger qtrigger normal ascii chooseBy keep "
     "keepif band bor applyN bypass collect tag loopAtCps stackLeft stackRight stackCentre "
     "warp warprate warpdepth wtsync wtshape wtdc wtskew fmwave noise source chorus compressor "
     "tremolo trem tremolosync phaser phasersweep delayspeed delaysync roomlp roomdim roomfade "
     "rsize rlp rdim rfade ir irspeed irbegin duckorbit duckattack duckonset lp hp bp ph ch ad "
     "ds ar fold soft hard diode dur duration octaves control progNum midibend miditouch "
     "midicmd midiport sysex nrpnn nrpv speak ",
     "Tidal or Strudel has it, but we do not; `petrichor functions` lists ours"},
};

const char *advice_on_foreign_name(const char *name) {
    Text spaced = {0};
    text_format(&spaced, " %s ", name);
    const char *advice = NULL;
    for (size_t i = 0; i < COUNT_OF(FOREIGN) && !advice; i++)
        if (strstr(FOREIGN[i].names, text_string(&spaced)))
            advice = FOREIGN[i].advice;
    VEC_FREE(spaced);
    return advice;
}
