#include "engine/piece/dependencies.h"

#include "engine/pattern/net_value.h"

typedef struct {
    KeySet seen;   // objects and functions
    Indices heard; // nets
} NetSearch;

static bool first_visit(NetSearch *search, const void *thing) {
    size_t known = search->seen.keys.count;
    return key_set_add(&search->seen, &thing, sizeof thing) == known;
}

static void search_value(NetSearch *search, Value value) {
    if (!value_is_object(value) || value_is(value, VALUE_TEXT) ||
        !first_visit(search, value.object))
        return;
    if (value_is(value, VALUE_NET))
        VEC_PUSH(search->heard, net_value_index(value));
    for (uint32_t i = 0; i < value.object->count; i++)
        search_value(search, value.object->items[i]);
}

static void search_expr(NetSearch *search, const Expr *expr) {
    if (!expr)
        return;
    if (expr->kind == EXPR_CONSTANT)
        search_value(search, expr->constant);
    if (expr->kind == EXPR_APPLY && first_visit(search, expr->user_function))
        search_expr(search, expr->user_function->body);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        search_expr(search, &expr->operands[i]);
}

Indices nets_heard_by(const Net *net) {
    NetSearch search = {0};
    for (const Place *place = net->places; place < net->places + net->place_count; place++) {
        search_value(&search, place->feed);
        for (uint32_t i = 0; i < place->initial_runs; i++)
            search_value(&search, place->initial[i].colour);
    }
    for (uint32_t i = 0; i < net->transition_count; i++) {
        const Transition *transition = &net->transitions[i];
        search_expr(&search, transition->settings.emit);
        search_expr(&search, transition->settings.transform);
        ARCS_EACH (arc, transition, ARC_OUTPUT)
            search_expr(&search, arc->colour);
    }
    key_set_free(&search.seen);
    return search.heard;
}

Indices nets_heard_in(Value value) {
    NetSearch search = {0};
    search_value(&search, value);
    key_set_free(&search.seen);
    return search.heard;
}
