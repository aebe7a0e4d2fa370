#include "analysis/handover/fingerprint.h"

#include "engine/base/hash.h"
#include "engine/net/controller.h"
#include "engine/pattern/functions.h"

// A function's body is hashed the first time that it is met, since it may call itself.
static uint64_t hash_expr(KeySet *functions, const Expr *expr) {
    if (!expr)
        return 0;
    uint64_t hash = hash_mix(1, (uint64_t)expr->kind * 2 + expr->has_subject);
    if (expr->kind == EXPR_CONSTANT) {
        hash = hash_mix(hash, value_hash(expr->constant));
    } else if (expr->kind == EXPR_SLOT) {
        hash = hash_mix(hash, expr->slot);
    } else if (expr->kind == EXPR_OPERATOR) {
        hash = hash_mix(hash, expr->op);
    } else if (expr->kind == EXPR_CALL) {
        hash = hash_mix(hash, hash_string(function_name(expr->function)));
    } else if (expr->kind == EXPR_APPLY) {
        size_t known = functions->keys.count;
        uint32_t index = key_set_add(functions, &expr->user_function, sizeof expr->user_function);
        hash =
            hash_mix(hash, index < known ? index : hash_expr(functions, expr->user_function->body));
    }
    for (uint32_t i = 0; i < expr->operand_count; i++)
        hash = hash_mix(hash, hash_expr(functions, &expr->operands[i]));
    return hash;
}

static uint64_t hash_alone(const Expr *expr) {
    KeySet functions = {0};
    uint64_t hash = hash_expr(&functions, expr);
    key_set_free(&functions);
    return hash;
}

static uint64_t hash_words(uint64_t hash, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}
#define HASH_ALL(hash, ...)                                                                        \
    hash_words(hash, (const uint64_t[]){__VA_ARGS__},                                              \
               sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void add_transition(Fingerprint *print, const Net *net, const Transition *transition) {
    const Settings *settings = &transition->settings;
    uint64_t duration = hash_alone(settings->duration), guard = hash_alone(settings->guard),
             weight = hash_alone(settings->weight);
    uint64_t emit = hash_alone(settings->emit), delay = hash_alone(settings->delay),
             transform = hash_alone(settings->transform);
    print->shape = HASH_ALL(print->shape, value_hash(transition->name_value), guard, weight,
                            (uint64_t)settings->priority, settings->overlap,
                            net->rules.timing == TIMING_TIMED ? duration : 0);
    print->whole = HASH_ALL(print->whole, duration, emit, delay, transform, settings->combinator);
    for (const Arc *arc = transition->arcs;
         arc < transition->arcs + transition->first_arc[ARC_KINDS]; arc++) {
        uint64_t colour = hash_alone(arc->colour);
        print->shape = HASH_ALL(print->shape, arc->kind + ARC_KINDS * arc->front,
                                hash_string(net->places[arc->place].name), (uint64_t)arc->weight,
                                arc->kind == ARC_OUTPUT ? 0 : colour);
        print->whole = hash_mix(print->whole, colour);
    }
}

Fingerprint fingerprint_of(const Net *net) {
    const NetRules *rules = &net->rules;
    Fingerprint print = {HASH_ALL(0, rules->timing, rules->conflict,
                                  value_hash(value_number(rules->grid)), (uint64_t)rules->seed),
                         0};
    for (const Place *place = net->places; place < net->places + net->place_count; place++) {
        uint64_t hash = HASH_ALL(hash_string(place->name), (uint64_t)place->initial_count,
                                 (uint64_t)place->capacity);
        print.shape += hash;
        print.whole = HASH_ALL(print.whole, hash, place->coloured, value_hash(place->feed));
        for (uint32_t i = 0; i < place->initial_runs; i++)
            print.whole = HASH_ALL(print.whole, value_hash(place->initial[i].colour),
                                   (uint64_t)place->initial[i].count);
    }
    for (uint32_t t = 0; t < net->transition_count; t++)
        add_transition(&print, net, &net->transitions[t]);
    for (uint32_t i = 0; net->controller && i < net->controller->rule_count; i++)
        print.shape = hash_mix(print.shape, net->controller->rules[i].hash);
    print.whole = hash_mix(print.whole, print.shape);
    return print;
}

bool net_is_fed(const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!value_is_black(net->places[p].feed))
            return true;
    return false;
}
