// Searches one marking of each class that the symmetries make. That graph is bisimilar to the whole
// one, so it serves for all of CTL.
#include "analysis/resumable.h"
#include "analysis/symmetry/quotient.h"

// The other methods get this far first, unless the user has chosen: it costs them little, and they
// know what to do with a net that grows without end.
enum { MARKINGS_BEFORE_SYMMETRY = 20000, MARKINGS_FOR_A_SWAP = 8 };

typedef struct {
    Explorer explorer;
    Quotient *quotient;
    KeySet states;
    uint32_t loaded;
    Marking marking;
    Bytes key;
    VEC(Edge) edges;
    Degree degree;
} Classes;

static const Marking *marking(Explorer *explorer, uint32_t state) {
    Classes *classes = (Classes *)explorer;
    if (classes->loaded != state)
        marking_decode(&classes->marking, (const uint8_t *)classes->states.keys.items[state].bytes);
    classes->loaded = state;
    return &classes->marking;
}

// NO_INDEX if it is new and the search can hold no more.
static uint32_t number_of(Classes *classes, const Marking *next) {
    Space *space = classes->explorer.space;
    classes->key.count = 0;
    marking_encode(next, &classes->key);
    uint32_t state = key_set_find(&classes->states, classes->key.items, classes->key.count);
    if (state != NO_INDEX)
        return state;
    size_t count = classes->states.keys.count;
    if (count >= space_state_limit(space))
        space->stop = STOP_BUDGET;
    if (count > 0 && (space->stop || !space_affords(space, key_set_bytes(&classes->states))))
        return NO_INDEX;
    space->count = count + 1;
    return key_set_add(&classes->states, classes->key.items, classes->key.count);
}

static Edges edges(Explorer *explorer, uint32_t state) {
    Classes *classes = (Classes *)explorer;
    const Marking *source = marking(explorer, state);
    IndexSlice transitions = quotient_transitions(classes->quotient, source);
    classes->edges.count = 0;
    classes->degree =
        (Degree){(uint32_t)transitions.count,
                 (uint32_t)MAX_OF(transitions.count, classes->quotient->enabled.count > 0)};
    VEC_EACH (t, transitions) {
        uint32_t target = number_of(classes, quotient_next(classes->quotient, source, *t));
        if (target == NO_INDEX)
            break;
        VEC_PUSH(classes->edges, (Edge){target, *t});
    }
    return (Edges){classes->edges.items, classes->edges.count};
}

static Expansion expand(Explorer *explorer) {
    Classes *classes = (Classes *)explorer;
    Edges listed = edges(explorer, (uint32_t)explorer->space->expanded);
    return (Expansion){&classes->degree, listed.count == classes->degree.listed, listed};
}

static void free_classes(Explorer *explorer) {
    Classes *classes = (Classes *)explorer;
    key_set_free(&classes->states);
    marking_free(&classes->marking);
    VEC_FREE(classes->key);
    VEC_FREE(classes->edges);
    free(classes);
}

// A problem's formula asks about counts and `dead` alone, so the explorer needs to tell no more.
static Explorer *classes_new(Space *space) {
    Classes *classes = NEW(Classes, 1);
    *classes = (Classes){{space, expand, edges, marking, .free = free_classes},
                         space->search.explorer_context,
                         .loaded = NO_INDEX,
                         .marking = marking_empty(space->search.net)};
    number_of(classes, quotient_start(classes->quotient));
    return &classes->explorer;
}

static Route route_along(Space *space, const Judgement *judgement) {
    Route route = {0};
    for (size_t i = 1; i < judgement->path.count; i++) {
        Edges all = space_edges(space, judgement->path.items[i - 1]);
        VEC_EACH (edge, all)
            if (edge->target == judgement->path.items[i]) {
                route_add(&route, edge->label, 0);
                route.loop_length += judgement->loop_from != NO_INDEX && i > judgement->loop_from;
                break;
            }
    }
    return route;
}

// A large group may only permute places that hardly ever hold a token.
static bool is_idle(const Quotient *quotient) {
    return !(quotient->problem->question->forbidden & REDUCE_AT_WILL) &&
           quotient->symmetry.swaps < quotient->symmetry.markings / MARKINGS_FOR_A_SWAP;
}

static bool search_classes(Quotient *quotient, Verdict *verdict) {
    Question question = *quotient->problem->question;
    question.formula = quotient->problem->formula;
    Search search = question.search;
    search.explorer_new = classes_new;
    search.explorer_context = quotient;
    ResumableSearch resumable = resumable_new(&question, search);
    for (size_t goal = PROBE_MARKINGS; resumable_continue(&resumable, goal);
         goal *= GROWTH_BETWEEN_JUDGEMENTS)
        if (is_idle(quotient)) {
            verdict->markings += resumable.space->count;
            resumable_free(&resumable);
            return false;
        }
    Answer answer = verdict->answer = resumable.judgement.answer;
    verdict->markings += resumable.space->count;
    verdict->used |= quotient->used;
    if (answer == ANSWER_UNKNOWN) {
        verdict->reason =
            stop_reason(resumable.space->stop ? resumable.space->stop : STOP_CANCELLED);
    } else if (!ctl_is_universal(question.formula, answer == ANSWER_YES)) {
        Route route = route_along(resumable.space, &resumable.judgement);
        quotient_lift(quotient, &route);
        verdict_take_route(verdict, &question.search, &route);
    }
    resumable_free(&resumable);
    return true;
}

static bool decide_briefly(const Question *question, Verdict *verdict) {
    Question brief = *question;
    brief.search.effort = effort_at_most(brief.search.effort, MARKINGS_BEFORE_SYMMETRY);
    brief.forbidden |= REDUCE_SYMMETRY | REDUCE_STRUCTURE | REDUCE_WALKS | REDUCE_SPLIT;
    decide_instead(&brief, verdict);
    if (verdict->answer == ANSWER_UNKNOWN)
        *verdict = (Verdict){.markings = verdict->markings};
    return verdict->answer != ANSWER_UNKNOWN;
}

bool decide_by_symmetry(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!problem_init(&problem, question))
        return false;
    Quotient quotient = quotient_new(&problem);
    bool decided = quotient.used & REDUCE_SYMMETRY;
    if (decided && ((question->forbidden & REDUCE_AT_WILL) || !decide_briefly(question, verdict)))
        decided = search_classes(&quotient, verdict);
    quotient_free(&quotient);
    problem_free(&problem);
    return decided;
}
