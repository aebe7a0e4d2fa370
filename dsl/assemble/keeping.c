// Turns a net's `!keep` lines into rules, and has its controller worked out.
#include "dsl/assemble/draft.h"
#include "engine/base/hash.h"
#include "engine/net/synthesis.h"

typedef struct {
    Loader *loader;
    const Check *check;
    size_t first; // of this line's rules
    VEC(KeptRule) rules;
} RuleReader;

static const Formula NEVER = {.kind = FORMULA_FALSE};

static bool add_rule(RuleReader *reader, KeptRuleKind kind, const Formula *outer, Formula unless) {
    if (formula_is_temporal(outer->operands))
        return false;
    uint64_t hash = hash_mix(hash_string(reader->check->text), reader->rules.count - reader->first);
    hash = hash_mix(hash_mix(hash, (uint64_t)outer->within.num), (uint64_t)outer->within.den);
    VEC_PUSH(reader->rules,
             (KeptRule){kind, *outer->operands, unless, outer->within, hash, reader->check->at});
    return true;
}

static bool is_bounded(const Formula *formula, FormulaKind kind) {
    return formula->kind == kind && rat_valid(formula->within);
}

// `p -> AF<=N q` is read as `!p | AF<=N q`. `unless` is what stands beside it in any `|` so far.
static bool read_response(RuleReader *reader, const Formula *formula, Formula unless) {
    if (is_bounded(formula, FORMULA_AF))
        return add_rule(reader, KEEP_RESPONSE, formula, unless);
    const Formula *promise = NULL;
    for (uint32_t i = 0; formula->kind == FORMULA_OR && i < formula->operand_count; i++) {
        const Formula *operand = &formula->operands[i];
        if (!formula_is_temporal(operand))
            unless = formula_over(&reader->loader->piece->arena, FORMULA_OR,
                                  (Formula[]){unless, *operand}, 2);
        else if (promise)
            return false;
        else
            promise = operand;
    }
    return promise && read_response(reader, promise, unless);
}

// What stands after `AG`.
static bool read_invariant(RuleReader *reader, const Formula *formula) {
    if (!formula_is_temporal(formula))
        return add_rule(reader, KEEP_ALWAYS, &(Formula){.operands = formula}, NEVER);
    if (formula->kind == FORMULA_EF && !rat_valid(formula->within))
        return add_rule(reader, KEEP_REACHABLE, formula, NEVER);
    if (formula->kind != FORMULA_AND)
        return read_response(reader, formula, NEVER);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (!read_invariant(reader, &formula->operands[i]))
            return false;
    return true;
}

static bool read_rules(RuleReader *reader, const Formula *formula) {
    if (is_bounded(formula, FORMULA_AG) || is_bounded(formula, FORMULA_AF))
        return add_rule(reader, formula->kind == FORMULA_AG ? KEEP_AT_FIRST : KEEP_DEADLINE,
                        formula, NEVER);
    if (formula->kind == FORMULA_AG)
        return read_invariant(reader, formula->operands);
    for (uint32_t i = 0; formula->kind == FORMULA_AND && i < formula->operand_count; i++)
        if (!read_rules(reader, &formula->operands[i]))
            return false;
    return formula->kind == FORMULA_AND;
}

static bool has_open_promise(const Formula *formula) {
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (has_open_promise(&formula->operands[i]))
            return true;
    return formula->kind == FORMULA_AF && !rat_valid(formula->within);
}

static bool read_line(RuleReader *reader, const Net *net, const Check *check) {
    Loader *loader = reader->loader;
    reader->check = check;
    reader->first = reader->rules.count;
    for (const Place *place = net->places; place < net->places + net->place_count; place++)
        if (place_is_open(place))
            return load_error(loader, check->at,
                              "this rule cannot be kept: the net has no say in what comes into "
                              "`%s`, which is %s",
                              place->name,
                              place->knob    ? "a knob"
                              : place->input ? "an !input"
                                             : "fed");
    if (check->under_orders)
        return load_error(loader, check->at, "a rule is kept as the net is played; drop `orders:`");
    if (formula_spans_nets(check->formula) ||
        formula_contains(check->formula, FORMULA_SOUNDS, FORMULA_ENDED))
        return load_error(loader, check->at,
                          "a rule to keep can speak only of its own net's places and transitions; "
                          "for a voice, name what sounds it, as in firing(hit)");
    if (!read_rules(reader, check->formula))
        return load_error(loader, check->at, "%s",
                          has_open_promise(check->formula)
                              ? "a promise can be kept only if it has a deadline; write AF<=8 for "
                                "\"within 8 cycles\""
                              : "a rule to keep is AG f, AG<=N f, AG EF f, AF<=N f or "
                                "AG (p -> AF<=N f), or several of these joined by &");
    return reader->rules.count <= KEPT_RULES_MAX ||
           load_error(loader, check->at, "a net can keep %d rules, which is the limit",
                      KEPT_RULES_MAX);
}

void keep_rules(Loader *loader) {
    Piece *piece = loader->piece;
    RuleReader reader = {.loader = loader};
    // A net's lines are next to each other.
    for (size_t first = 0, end = 0; first < piece->checks.count; first = end) {
        uint32_t net = piece->checks.items[first].net;
        bool read = true;
        reader.rules.count = 0;
        for (; end < piece->checks.count && piece->checks.items[end].net == net; end++)
            if (piece->checks.items[end].kept)
                read &= read_line(&reader, piece->nets.items[net], &piece->checks.items[end]);
        Failure failure = {0};
        if (read && reader.rules.count > 0 &&
            !controller_synthesise(piece->nets.items[net], reader.rules.items,
                                   (uint32_t)reader.rules.count, piece->store, &failure))
            load_failure(loader, &failure, reader.rules.items[0].at);
    }
    VEC_FREE(reader.rules);
}
