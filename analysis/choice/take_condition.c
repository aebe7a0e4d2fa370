#include "analysis/choice/take_condition.h"

static void gather_sums(TakeCondition *condition, const Formula *formula) {
    if (formula->kind == FORMULA_AT_MOST)
        VEC_PUSH(condition->sums, formula);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        gather_sums(condition, &formula->operands[i]);
}

static int64_t *factors_of(const TakeCondition *condition, uint32_t index) {
    return condition->factors + MIN_OF(index, condition->transition_count) * condition->sums.count;
}

TakeCondition take_condition_new(const Formula *formula, const Net *net) {
    TakeCondition condition = {.formula = formula, .transition_count = net->transition_count};
    gather_sums(&condition, formula);
    condition.factors = NEW(int64_t, ((size_t)net->transition_count + 1) * condition.sums.count);
    condition.signs = NEW(int, condition.sums.count);
    for (size_t i = 0; i < condition.sums.count; i++) {
        const Formula *sum = condition.sums.items[i];
        bool rises = false, falls = false;
        for (const FormulaTerm *term = sum->terms; term < sum->terms + sum->term_count; term++) {
            factors_of(&condition, term->index)[i] += term->factor;
            rises |= term->factor > 0;
            falls |= term->factor < 0;
        }
        condition.signs[i] = rises - falls;
    }
    return condition;
}

void take_condition_free(TakeCondition *condition) {
    VEC_FREE(condition->sums);
    free(condition->factors);
    free(condition->signs);
}

void tallies_clear(const TakeCondition *condition, Rat *tallies) {
    for (size_t i = 0; i < condition->sums.count; i++)
        tallies[i] = RAT_ZERO;
}

static void add(const TakeCondition *condition, Rat *tallies, uint32_t index, Rat amount) {
    const int64_t *factors = factors_of(condition, index);
    for (size_t i = 0; i < condition->sums.count; i++) {
        if (factors[i] == 0)
            continue;
        int sign = condition->signs[i];
        Rat beyond = rat_int(condition->sums.items[i]->bound / 2 + 2 * sign);
        tallies[i] = rat_add(tallies[i], rat_mul(rat_int(factors[i]), amount));
        if (sign != 0 && rat_compare(tallies[i], beyond) == sign)
            tallies[i] = beyond;
    }
}

void tallies_fire(const TakeCondition *condition, Rat *tallies, uint32_t transition) {
    add(condition, tallies, transition, RAT_ONE);
}

void tallies_wait(const TakeCondition *condition, Rat *tallies, Rat duration) {
    add(condition, tallies, TAKE_LENGTH, duration);
}

// Every operand is looked at, so that `tally` moves through the sums in order.
static bool holds(const Formula *formula, const Rat **tally, bool stopped, bool final) {
    uint32_t true_operands = 0;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        true_operands += holds(&formula->operands[i], tally, stopped, final);
    switch (formula->kind) {
    case FORMULA_AT_MOST: {
        Rat sum = *(*tally)++;
        return rat_valid(sum) && (__int128)rat_floor(sum) + rat_ceil(sum) <= formula->bound;
    }
    case FORMULA_NOT:
        return true_operands == 0;
    case FORMULA_AND:
        return true_operands == formula->operand_count;
    case FORMULA_OR:
        return true_operands > 0;
    case FORMULA_DEAD:
        return stopped;
    case FORMULA_FINAL:
        return stopped && final;
    default:
        return formula->kind == FORMULA_TRUE;
    }
}

bool take_condition_holds(const TakeCondition *condition, const Rat *tallies, bool stopped,
                          bool final) {
    return holds(condition->formula, &tallies, stopped, final);
}
