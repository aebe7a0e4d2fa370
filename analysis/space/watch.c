#include "analysis/space/watch.h"

static void collect_atoms(const Formula *formula, Watch *watch) {
    if (formula->kind == FORMULA_FIRING)
        VEC_PUSH(watch->atoms, formula);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        collect_atoms(&formula->operands[i], watch);
}

Watch watch_new(const Formula *formula, const Net *net) {
    Watch watch = {0};
    collect_atoms(formula, &watch);
    watch.size = (watch.atoms.count + 7) / 8;
    watch.bits = NEW(uint8_t, watch.size * (net->transition_count + 1));
    for (size_t i = 0; i < watch.atoms.count; i++)
        for (uint32_t j = 0; j < watch.atoms.items[i]->term_count; j++)
            watch.bits[watch.atoms.items[i]->terms[j].index * watch.size + i / 8] |=
                (uint8_t)(1U << i % 8);
    return watch;
}

void watch_free(Watch *watch) {
    VEC_FREE(watch->atoms);
    free(watch->bits);
}

bool watch_holds(const Watch *watch, const uint8_t *bits, const Formula *atom) {
    for (size_t i = 0; i < watch->atoms.count; i++)
        if (watch->atoms.items[i]->terms == atom->terms && bits[i / 8] >> i % 8 & 1)
            return true;
    return false;
}
