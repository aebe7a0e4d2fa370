#include "analysis/voice_fate.h"

#include "analysis/methods.h"

typedef struct {
    Search search;
    Arena arena;
    VoiceFate fate;
} FateSearch;

static Formula over(FateSearch *own, FormulaKind kind, Formula operand) {
    return formula_over(&own->arena, kind, &operand, 1);
}

static Formula sounds(FateSearch *own, uint32_t voice) {
    FormulaTerm term = {.index = voice};
    return (Formula){FORMULA_SOUNDS, .term_count = 1,
                     .terms = arena_copy(&own->arena, &term, 1, sizeof term)};
}

// Leaves in `end`, if that is not NULL, when its witness ends.
static Answer ask(FateSearch *own, Formula formula, Rat *end) {
    Verdict verdict = decide(&(Question){own->search, .formula = &formula});
    Answer answer = verdict.answer;
    if (answer == ANSWER_UNKNOWN && !own->fate.reason)
        own->fate.reason = verdict.reason;
    if (end)
        *end = verdict.trace.end;
    verdict_free(&verdict);
    return answer;
}

// Whether the voice can fall silent in a state from which `goes_on` can stay true.
static Answer falls_silent_while(FateSearch *own, Formula silent, Formula goes_on) {
    // Written so, it has no path of its own to show, and the witness ends where the silence begins.
    Formula both[] = {silent, over(own, FORMULA_AF, over(own, FORMULA_EG, goes_on))};
    return ask(own, over(own, FORMULA_EF, formula_over(&own->arena, FORMULA_AND, both, 2)),
               &own->fate.silent_from);
}

static Answer falls_silent(FateSearch *own, const Piece *piece, uint32_t voice, Formula silent) {
    own->fate.reason = why_voice_is_unsteady(&own->search, voice);
    if (own->fate.reason)
        return ANSWER_UNKNOWN;
    if (piece->end_net != NO_INDEX)
        return falls_silent_while(own, silent,
                                  over(own, FORMULA_NOT, (Formula){.kind = FORMULA_ENDED}));
    Answer stops = ask(own, over(own, FORMULA_EF, silent), NULL), outlived = ANSWER_NO;
    for (uint32_t other = 0;
         stops == ANSWER_YES && outlived != ANSWER_YES && other < piece->voices.count; other++)
        if (other != voice)
            outlived =
                answer_or(outlived, falls_silent_while(own, silent,
                                                       over(own, FORMULA_EF, sounds(own, other))));
    return stops == ANSWER_YES ? outlived : stops;
}

// Most voices are soon heard in the run, which costs less than a search.
static bool sounds_in_run(Performance *performance, uint32_t voice) {
    enum { CYCLES = 128, STEPS = 100000 };
    Budget budget = {.steps_left = STEPS};
    for (int64_t cycle = 0; cycle < CYCLES && budget.steps_left > 0; cycle++)
        if (performance_onsets(performance, voice, (Span){rat_int(cycle), rat_int(cycle + 1)},
                               &budget)
                .count > 0)
            return true;
    return false;
}

static VoiceFate fate_of(FateSearch *own, const Piece *piece, uint32_t voice, bool surely_ends) {
    Formula silent = over(own, FORMULA_AG, over(own, FORMULA_NOT, sounds(own, voice)));
    VoiceFate *fate = &own->fate;
    *fate = (VoiceFate){.falls_silent = ANSWER_NO};
    fate->sounds = sounds_in_run(own->search.playing, voice)
                       ? ANSWER_YES
                       : ask(own, over(own, FORMULA_EF, sounds(own, voice)), NULL);
    if (fate->sounds != ANSWER_NO && !surely_ends)
        fate->falls_silent =
            fate->sounds == ANSWER_YES ? falls_silent(own, piece, voice, silent) : ANSWER_UNKNOWN;
    if (fate->falls_silent == ANSWER_YES) {
        fate->always_so = ask(own, over(own, FORMULA_AF, silent), NULL);
        fate->reason = NULL;
    }
    return *fate;
}

VoiceFate *voice_fates(Performance *performance, Effort effort, bool surely_ends) {
    const Piece *piece = performance_piece(performance);
    // The formulas name no net, so any will do.
    Net none = {.name = "", .rules = DEFAULT_NET_RULES, .piece = piece};
    FateSearch own = {.search = {piece->nets.count > 0 ? piece->nets.items[0] : &none,
                                 store_new(piece->store), VIEW_PLAYED, effort,
                                 .playing = performance}};
    if (!surely_ends && piece->end_net != NO_INDEX)
        surely_ends =
            ask(&own, over(&own, FORMULA_AF, (Formula){.kind = FORMULA_ENDED}), NULL) == ANSWER_YES;
    VoiceFate *fates = NEW(VoiceFate, piece->voices.count);
    for (uint32_t voice = 0; voice < piece->voices.count; voice++)
        fates[voice] = fate_of(&own, piece, voice, surely_ends);
    arena_free(&own.arena);
    store_free(own.search.store);
    return fates;
}
