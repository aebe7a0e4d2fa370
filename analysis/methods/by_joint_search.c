// Decides a question about a fed net, or one that looks beyond its net's own steps, by searching a
// joint. Where that does not end, what holds whatever the net is fed can still be an answer.
#include "analysis/joint/explorer.h"
#include "analysis/methods.h"
#include "analysis/resumable.h"
#include "analysis/space/effects.h"

// Where time is not folded into a period, the states never run out.
enum { FIRST_STATES = 4 * PROBE_MARKINGS, UNFOLDED_STATES = 64000, OPEN_STATES = 50000 };

static const char FEED_NEVER_REPEATS[] = "a feed does not repeat, and its start does not settle it";
static const char VOICE_NEVER_REPEATS[] =
    "a voice or a feed does not repeat, and its start does not settle it";

const char *why_voice_is_unsteady(const Search *search, uint32_t voice) {
    Formula alone = {FORMULA_SOUNDS, .term_count = 1, .terms = &(FormulaTerm){.index = voice}};
    Search own = *search;
    own.watched = &alone;
    Joint joint;
    joint_open(&joint, &own, NULL);
    const char *why = joint.sampled_since                   ? joint.sampled_since
                      : joint.repeat.kind == REPEAT_UNKNOWN ? VOICE_NEVER_REPEATS
                                                            : NULL;
    joint_close(&joint);
    return why;
}

bool feed_can_block(const Net *net) {
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_KINDS]; i++) {
            const Arc *arc = &net->transitions[t].arcs[i];
            const Place *place = &net->places[arc->place];
            if (!value_is_black(place->feed) &&
                (arc->kind == ARC_INHIBITOR ||
                 (arc->kind == ARC_OUTPUT && place->capacity != NO_CAPACITY)))
                return true;
        }
    return false;
}

// With its feeds open a net has every performance that it really has, and more, though in steps of
// other sizes. So only what is said of all paths carries over.
static bool decide_for_any_feed(const Question *question, Verdict *verdict) {
    const Formula *formula = question->formula;
    if (!formula_is_local(formula) || formula_contains(formula, FORMULA_EX, FORMULA_AX) ||
        !(ctl_is_universal(formula, true) || ctl_is_universal(formula, false)) ||
        (formula_contains(formula, FORMULA_DEAD, FORMULA_DEAD) &&
         feed_can_block(question->search.net)))
        return false;
    Question open = *question;
    open.search.feeds_open = true;
    open.search.effort = effort_at_most(open.search.effort, OPEN_STATES);
    Verdict own = decide(&open);
    bool carries_over =
        own.answer != ANSWER_UNKNOWN && ctl_is_universal(formula, own.answer == ANSWER_YES);
    verdict->markings += own.markings;
    if (carries_over) {
        verdict->answer = own.answer;
        verdict->used |= own.used;
    }
    verdict_free(&own);
    return carries_over;
}

typedef struct {
    const Search *search;
    Arena arena;
    bool left_out;
} VoiceFilter;

// Leaves the voices that do not repeat out of each `sounds` whose truth helps the formula to have
// that truth value. If it has it without them, it has it with them.
static Formula with_steady_voices(VoiceFilter *filter, const Formula *formula, bool truth) {
    Formula own = *formula;
    Formula *operands = ARENA_NEW(&filter->arena, Formula, formula->operand_count);
    own.operands = operands;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        operands[i] = with_steady_voices(filter, &formula->operands[i],
                                         truth != (formula->kind == FORMULA_NOT));
    if (formula->kind != FORMULA_SOUNDS || !truth || formula->term_count == 1)
        return own;
    FormulaTerm *terms = ARENA_NEW(&filter->arena, FormulaTerm, formula->term_count);
    own.terms = terms;
    own.term_count = 0;
    for (uint32_t i = 0; i < formula->term_count; i++)
        if (!why_voice_is_unsteady(filter->search, formula->terms[i].index))
            terms[own.term_count++] = formula->terms[i];
    filter->left_out |= own.term_count > 0 && own.term_count < formula->term_count;
    return own.term_count > 0 ? own : *formula;
}

// A steady kick keeps `AG AF<=1 sounds(*)`, whatever the other voices do.
static bool decide_by_steady_voices(const Question *question, Verdict *verdict) {
    bool decided = false;
    for (int truth = 1; truth >= 0 && !decided; truth--) {
        VoiceFilter filter = {.search = &question->search};
        Formula fewer = with_steady_voices(&filter, question->formula, truth);
        Question smaller = *question;
        smaller.formula = &fewer;
        if (filter.left_out && !formula_contains(&fewer, FORMULA_EX, FORMULA_AX)) {
            Verdict own = decide(&smaller);
            decided = own.answer == answer_of(truth);
            verdict->markings += own.markings;
            verdict->answer = decided ? own.answer : ANSWER_UNKNOWN;
            verdict_free(&own);
        }
        arena_free(&filter.arena);
    }
    return decided;
}

static const Place *performer_place(const Joint *joint) {
    VEC_EACH (member, joint->members)
        for (uint32_t p = 0; (*member)->has_performer && p < (*member)->net->place_count; p++)
            if ((*member)->closed.places[p].input)
                return &(*member)->net->places[p];
    return NULL;
}

static void search_jointly(const Question *question, Verdict *verdict) {
    ResumableSearch resumable = resumable_new(question, question->search);
    const Joint *joint = space_joint(resumable.space);
    size_t goal = FIRST_STATES;
    bool open = resumable_continue(&resumable, goal);
    Verdict first = {0};
    if (resumable_conclude(&resumable, &first)) {
        *verdict = first;
    } else if (failure_is_fault(&resumable.space->failure, question->search.net) ||
               !(decide_for_any_feed(question, verdict) ||
                 decide_by_steady_voices(question, verdict))) {
        while (open && (joint->repeat.kind != REPEAT_UNKNOWN || goal < UNFOLDED_STATES))
            open = resumable_continue(&resumable, goal *= GROWTH_BETWEEN_JUDGEMENTS);
        resumable_finish(&resumable, verdict);
    }
    if (verdict->answer != ANSWER_UNKNOWN)
        verdict->performer = performer_place(joint);
    else if (joint->sampled_since)
        verdict->reason = joint->sampled_since;
    else if (joint->repeat.kind == REPEAT_UNKNOWN && resumable.space->stop != STOP_CANCELLED)
        verdict->reason = joint->voices.count > 0 ? VOICE_NEVER_REPEATS : FEED_NEVER_REPEATS;
    resumable_free(&resumable);
}

bool decide_jointly(const Question *question, Verdict *verdict) {
    const Formula *formula = question->formula;
    Search search = question->search;
    search.watched = formula;
    if (search.view == VIEW_ORDERS && !formula_is_local(formula)) {
        verdict->reason = "under `orders` there is no time, no voice and no other net";
        return true;
    }
    if (!search_is_joint(&search))
        return false;
    assert(!search.start || search_is_midway(&search));
    if ((formula->kind == FORMULA_AND || formula->kind == FORMULA_OR) &&
        formula_is_temporal(formula))
        decide_operands(question, verdict);
    else
        search_jointly(question, verdict);
    return true;
}
