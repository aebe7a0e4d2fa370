// Names that people bring from Tidal, Strudel and SuperDirt. The nearest spelling would mislead.
#include "dsl/lower/lower.h"

static const struct {
    const char *names; // each between spaces
    const char *advice;
} FOREIGN[] = {
    {" setcps setCps setcpm setCpm setbpm cps cpm ",
     "the tempo is a line of its own, as in !cps 0.5 or !bpm 120"},
    {" samples ", "name a folder on a line of its own, as in !samples 'drums'"},
    {" bank ", "a sound is named by its folder alone; `petrichor samples` lists them"},
    {" voicing voicings ", "chord(…) gives notes already, so leave this out"},
    {" leslie lrate lsize octer octersub waveloss fshift comb smear scram binshift hbrick lbrick "
     "enhance freeze xsdelay tsdelay psrate psdisp voice semitone pitch1 pitch2 pitch3 lfo ",
     "a synth's own control is set by its name, as in .p('waveloss', 2), and heard with --dirt"},
    {" pianoroll _pianoroll punchcard _punchcard scope _scope spiral _spiral color ",
     "leave it out; `play --web` and `draw --roll` show the piece"},
    {" slowspread fastspread ", "pattern the argument, as in .fast(\"<2 3>\"), or use pickF"},
    {" ur seqP seqPLoop ", "use arrange or pickRestart, or let a timed net be the song"},
    {" polymeter pm polymeterSteps ", "write it in mini-notation, as in \"{bd sd, hh hh oh}%4\""},
    {" wedge ", "use timecat([1, A], [3, B])"},
    {" select selectF chooseWith ", "use pick or pickF, with a signal scaled to the choices"},
    {" ifp ", "use when, whenmod or lastOf"},
    {" register ", "define a function with let, as in let up(x) = x.add(12); it chains like any"},
    {" slider ", "use cc(n) for a MIDI knob, or edit the number while the piece plays"},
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
