// Asks the question of the unfolded net, where every reduction for black tokens applies.
#include "analysis/reduce/problem.h"
#include "analysis/sweep/measure.h"
#include "analysis/unfold/unfolding.h"

static const UnfoldingLimits AT_WILL = {50000, 10000000}, ON_REQUEST = {500000, 60000000};

// A term for each colour of the place, or only for `colour` unless that is UNBOUND.
static void add_terms(const Unfolding *unfolding, FormulaTerm term, Value colour,
                      LinearTerms *terms) {
    for (uint32_t i = 0; i < marking_run_count(&unfolding->colours, term.index); i++)
        if (value_is(colour, VALUE_UNBOUND) ||
            value_equal(marking_run(&unfolding->colours, term.index, i).colour, colour))
            VEC_PUSH(*terms, (FormulaTerm){unfolding->first_place[term.index] + i, term.factor});
}

static Formula final_marking(Unfolding *unfolding) {
    const Net *net = unfolding->search->net;
    Arena *arena = &unfolding->arena;
    Formulas bounds = {0};
    LinearTerms terms = {0};
    for (uint32_t p = 0; p < net->place_count; p++, terms.count = 0) {
        add_terms(unfolding, (FormulaTerm){p, 1}, UNBOUND, &terms);
        int64_t count = net->places[p].final_count;
        VEC_PUSH(bounds, formula_at_most(arena, terms.items, terms.count, count));
        VEC_PUSH(bounds, formula_at_least(arena, terms.items, terms.count, count));
    }
    Formula all = formula_over(arena, FORMULA_AND, bounds.items, bounds.count);
    VEC_FREE(bounds);
    VEC_FREE(terms);
    return all;
}

static Formula unfolded_atom(void *context, const Formula *atom) {
    Unfolding *unfolding = context;
    if (atom->kind == FORMULA_FINAL)
        return unfolding->search->net->rules.has_final ? final_marking(unfolding)
                                                       : formula_constant(false);
    LinearTerms terms = {0};
    for (uint32_t i = 0; i < atom->term_count; i++) {
        uint32_t node = atom->terms[i].index;
        if (atom->kind == FORMULA_AT_MOST)
            add_terms(unfolding, atom->terms[i], UNBOUND, &terms);
        else if (atom->kind == FORMULA_HAS)
            add_terms(unfolding, (FormulaTerm){node, 1}, atom->colour, &terms);
        else
            for (uint32_t t = unfolding->first_transition[node];
                 t < unfolding->first_transition[node + 1]; t++)
                VEC_PUSH(terms, (FormulaTerm){t, 1});
    }
    Formula unfolded = *atom;
    unfolded.terms = ARENA_COPY_VEC(&unfolding->arena, terms);
    unfolded.term_count = (uint32_t)terms.count;
    if (atom->kind == FORMULA_HAS)
        unfolded = formula_at_least(&unfolding->arena, terms.items, terms.count, 1);
    VEC_FREE(terms);
    return unfolded;
}

static const Measure *unfolded_measure(Unfolding *unfolding, const Measure *measure) {
    VEC(MeasureTerm) terms = {0};
    VEC_EACH (term, *measure)
        for (uint32_t i = 0; i < marking_run_count(&unfolding->colours, term->place); i++) {
            Value colour = marking_run(&unfolding->colours, term->place, i).colour;
            VEC_PUSH(terms, (MeasureTerm){unfolding->first_place[term->place] + i, false,
                                          measure_of_token(term, colour)});
        }
    Measure unfolded = {unfolding->net, ARENA_COPY_VEC(&unfolding->arena, terms), terms.count};
    VEC_FREE(terms);
    return arena_copy(&unfolding->arena, &unfolded, 1, sizeof unfolded);
}

static void ask_unfolded(const Question *question, Unfolding *unfolding, Verdict *verdict) {
    Question plain = *question;
    plain.search.net = unfolding->net;
    plain.formula = question_rewritten(&(Rewriter){&unfolding->arena, unfolded_atom, unfolding},
                                       question->formula);
    plain.measure = measure_in(question) ? unfolded_measure(unfolding, question->measure) : NULL;
    decide_instead(&plain, verdict);
    verdict->used |= REDUCE_UNFOLDING;
    if (verdict->trace.exists) {
        Route route = unfolding_route(unfolding, &verdict->trace);
        verdict_take_route(verdict, &question->search, &route);
    }
}

bool decide_by_unfolding(const Question *question, Verdict *verdict) {
    if (!question_is_reducible(question) || net_is_plain(question->search.net))
        return false;
    bool at_will = !(question->forbidden & REDUCE_AT_WILL);
    if (at_will && !measure_in(question) && is_small_enough_as_it_is(question))
        return false;
    Unfolding unfolding;
    bool unfolded = unfolding_init(&unfolding, &question->search, at_will ? AT_WILL : ON_REQUEST);
    if (unfolded)
        ask_unfolded(question, &unfolding, verdict);
    unfolding_free(&unfolding);
    return unfolded;
}
