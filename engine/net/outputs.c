#include "engine/net/outputs.h"

#include "engine/pattern/functions.h"
#include "engine/value/operators.h"

// More layers than anyone can hear, and few enough to query in time.
enum { COMBINED_PATTERNS_MAX = 4096 };

Value tokens_colour(const TokenList *tokens, int64_t index) {
    VEC_EACH (run, *tokens)
        if (!value_is_black(run->colour) && (index -= run->count) < 0)
            return run->colour;
    return BLACK;
}

Value tokens_pattern(const TokenList *tokens) {
    VEC_EACH (run, *tokens)
        if (value_is(run->colour, VALUE_PATTERN))
            return run->colour;
    return BLACK;
}

typedef struct {
    Evaluator *evaluator;
    const Transition *transition;
    const Binding *binding;
} Combination;

static bool call_function(const Combination *c, const char *name, const Value *subject,
                          const Value *arguments, size_t count, Value *result) {
    Call call = {c->evaluator->store,
                 function_find(name),
                 subject,
                 arguments,
                 count,
                 NOWHERE,
                 NULL,
                 &c->evaluator->budget->failure};
    return function_call(&call, result);
}

static bool join_patterns(const Combination *c, const char *name, Value *result) {
    VEC(Value) patterns = {0};
    VEC_EACH (run, c->binding->taken)
        for (int64_t i = 0; value_is(run->colour, VALUE_PATTERN) && i < run->count &&
                            patterns.count <= COMBINED_PATTERNS_MAX;
             i++)
            VEC_PUSH(patterns, run->colour);
    bool done = patterns.count <= COMBINED_PATTERNS_MAX
                    ? call_function(c, name, NULL, patterns.items, patterns.count, result)
                    : failure_set(&c->evaluator->budget->failure, NOWHERE,
                                  "`%s` joins more than %d patterns, which is the limit", name,
                                  COMBINED_PATTERNS_MAX);
    VEC_FREE(patterns);
    return done;
}

static bool add_numbers(const Combination *c, bool only_first, Value *result) {
    *result = value_int(only_first);
    VEC_EACH (run, c->binding->taken) {
        if (!value_is_numeric(run->colour))
            continue;
        Value factors[] = {run->colour, value_int(only_first ? 1 : run->count)},
              terms[] = {*result, BLACK};
        if (!operator_apply(c->evaluator, OP_MUL, factors, NOWHERE, &terms[1]) ||
            !operator_apply(c->evaluator, OP_ADD, terms, NOWHERE, result))
            return false;
        if (only_first)
            break;
    }
    return true;
}

static bool combine_patterns(const Combination *c, Value pattern, Value *result) {
    const Settings *settings = &c->transition->settings;
    Value two = value_int(2), transform;
    switch (settings->combinator) {
    case COMBINE_STACK:
    case COMBINE_CAT:
    case COMBINE_FASTCAT:
        return join_patterns(c, combinator_name(settings->combinator), result);
    case COMBINE_FAST2:
    case COMBINE_SLOW2:
        return call_function(c, settings->combinator == COMBINE_FAST2 ? "fast" : "slow", &pattern,
                             &two, 1, result);
    case COMBINE_TRANSFORM:
        return expr_eval(c->evaluator, settings->transform, c->binding->slots, &transform) &&
               transform_apply(c->evaluator->store, transform, pattern, NOWHERE, result,
                               &c->evaluator->budget->failure);
    default:
        return call_function(c, combinator_name(settings->combinator), &pattern, NULL, 0, result);
    }
}

static bool took_unknown(const Binding *binding) {
    VEC_EACH (run, binding->taken)
        if (value_is(run->colour, VALUE_UNBOUND))
            return true;
    return false;
}

// A combinator that finds nothing of its kind passes the first colour on.
static bool combine(const Combination *c, Value *result) {
    const TokenList *taken = &c->binding->taken;
    Combinator combinator = c->transition->settings.combinator;
    *result = combinator == COMBINE_BLACK ? BLACK : tokens_colour(taken, 0);
    if (combinator == COMBINE_COUNT) {
        *result = value_int(0);
        VEC_EACH (run, *taken)
            result->num = MIN_OF(result->num + run->count, TOKENS_MAX);
    } else if (combinator == COMBINE_SWAP && !value_is_black(tokens_colour(taken, 1))) {
        *result = tokens_colour(taken, 1);
    }
    if (combinator == COMBINE_COUNT || combinator <= COMBINE_SWAP)
        return true;
    if (took_unknown(c->binding)) {
        *result = UNBOUND;
        return true;
    }
    if (combinator == COMBINE_SUM || combinator == COMBINE_INC)
        return add_numbers(c, combinator == COMBINE_INC, result);
    Value pattern = tokens_pattern(taken);
    if (value_is_black(pattern) && combinator == COMBINE_TRANSFORM)
        pattern = *result;
    return value_is_black(pattern) || combine_patterns(c, pattern, result);
}

static void give(Binding *binding, uint32_t place, Value colour, int64_t count) {
    TokenList *given = &binding->given;
    if (given->count > 0 && VEC_LAST(*given).place == place &&
        value_equal(VEC_LAST(*given).colour, colour))
        VEC_LAST(*given).count += count;
    else
        VEC_PUSH(*given, (Tokens){place, colour, count});
}

// Deals out the colours taken from the arc's own place if `back`, else all coloured ones, cycling.
static bool carry(Budget *budget, Binding *binding, const Arc *arc, bool back,
                  const Value *combined) {
    int64_t left = arc->weight;
    while (left > 0) {
        size_t given_before = binding->given.count;
        Value colour = BLACK;
        bool mixed = false, any = false;
        VEC_EACH (run, binding->taken) {
            if (left == 0 || (back ? run->place != arc->place : value_is_black(run->colour)))
                continue;
            Value next = combined && !value_is_black(run->colour) ? *combined : run->colour;
            mixed |= any && !value_equal(next, colour);
            colour = next;
            any = true;
            give(binding, arc->place, colour, MIN_OF(left, run->count));
            left -= MIN_OF(left, run->count);
        }
        if (!mixed && left > 0)
            give(binding, arc->place, colour, left);
        if (!mixed)
            break;
        if (!budget_spend(budget, 32 * (int64_t)(binding->given.count - given_before)))
            return failure_set(&budget->failure, arc->at,
                               "this arc deals out too many tokens of alternating colours");
    }
    return true;
}

static bool took_from(const Binding *binding, uint32_t place) {
    VEC_EACH (run, binding->taken)
        if (run->place == place)
            return true;
    return false;
}

bool outputs_compute(const Binder *binder, Evaluator *evaluator, Binding *binding) {
    const Transition *transition = &binder->net->transitions[binding->transition];
    bool combines = transition->settings.combinator != COMBINE_DEFAULT, have_combined = false;
    Value combined = BLACK;
    binding->given.count = 0;
    ARCS_EACH (arc, transition, ARC_OUTPUT) {
        const Place *place = &binder->net->places[arc->place];
        Value colour = BLACK;
        if (binder->exploring && place_is_open(place))
            continue;
        if (arc->colour && expr_needs_unbound(arc->colour, binding->slots)) {
            colour = UNBOUND;
        } else if (arc->colour) {
            if (!expr_eval(evaluator, arc->colour, binding->slots, &colour))
                return false;
        } else if (place->coloured) {
            if (combines && !have_combined &&
                !combine(&(Combination){evaluator, transition, binding}, &combined))
                return false;
            have_combined = true;
            bool back = took_from(binding, arc->place);
            if (back || !combines) {
                if (!carry(evaluator->budget, binding, arc, back, combines ? &combined : NULL))
                    return false;
                continue;
            }
            colour = combined;
        }
        give(binding, arc->place, colour, arc->weight);
    }
    return true;
}
