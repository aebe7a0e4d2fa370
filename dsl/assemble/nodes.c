// Places and chains of arcs.
#include "dsl/assemble/draft.h"

static void add_tokens(Loader *loader, Draft *draft, uint32_t place, const TokenGroup *group) {
    int64_t count = 1;
    Value colour = BLACK;
    bool done = !syntax_given(&group->count) ||
                lower_whole(loader, &group->count, "a number of tokens", 0, WEIGHT_MAX, &count);
    done &= !syntax_given(&group->colour) || lower_value(loader, &group->colour, &colour);
    if (!done)
        return;
    if (builder_edit_place(draft->builder, place)->initial_count + count > WEIGHT_MAX)
        load_error(loader, syntax_given(&group->count) ? group->count.at : group->colour.at,
                   "a place may start with at most 2^40 tokens");
    else if (++loader->arcs > ARCS_MAX)
        load_limit(loader, group->colour.at, ARCS_MAX, "arcs and colours");
    else
        builder_add_tokens(draft->builder, place, colour, count);
}

// A line in a loop adds its colours on each turn. Black tokens would more likely be a slip.
static bool goes_on_filling(Draft *draft, uint32_t place, const Statement *statement) {
    bool coloured = statement->tokens.count > 0;
    VEC_EACH (group, statement->tokens)
        coloured &= syntax_given(&group->colour);
    return coloured && draft->declared.items[place] &&
           builder_edit_place(draft->builder, place)->at.offset == statement->name.at.offset;
}

void run_place(Loader *loader, Draft *draft, const Statement *statement) {
    uint32_t index = draft_named_place(loader, draft, &statement->name);
    if (index == NO_INDEX || !(goes_on_filling(draft, index, statement) ||
                               draft_declare(loader, draft, index, statement->name.at)))
        return;
    VEC_EACH (group, statement->tokens)
        add_tokens(loader, draft, index, group);
    int64_t capacity;
    if (!syntax_given(&statement->value) ||
        !lower_whole(loader, &statement->value, "a capacity", 0, WEIGHT_MAX, &capacity))
        return;
    Place *place = builder_edit_place(draft->builder, index);
    place->capacity = capacity;
    if (place->initial_count > capacity)
        load_error(loader, statement->value.at,
                   "'%s' starts with %s tokens, more than its capacity; raise the capacity",
                   place->name, rat_text(rat_int(place->initial_count)).text);
}

void enter_transition(Loader *loader, Draft *draft, uint32_t transition) {
    loader->context.draft = draft;
    loader->context.transition = transition;
    loader->context.sees_variables = true;
}

static bool is_wildcard(const Syntax *colour) {
    return colour->kind == SYNTAX_NAME && strcmp(colour->symbol->name, "_") == 0;
}

static bool lower_arc_colour(Loader *loader, const Syntax *colour, Arc *arc) {
    Syntax any = {.kind = SYNTAX_NAME};
    if (arc->front && !colour) {
        any.symbol = parser_symbol(&loader->parser, "_", 1);
        colour = &any;
    }
    if (!colour || (arc->kind != ARC_OUTPUT && !arc->front && is_wildcard(colour)))
        return true;
    Expr expr;
    bool done = arc->kind == ARC_OUTPUT
                    ? lower(loader, colour, &expr)
                    : lower_match(loader, colour, arc->kind != ARC_INHIBITOR, &expr);
    arc->colour = done ? expr_kept(loader, expr) : NULL;
    return done;
}

static void add_arc(Loader *loader, Draft *draft, const Term *term, ArcKind kind) {
    Arc arc = {kind, draft_named_place(loader, draft, &term->place), 1, .at = term->at};
    arc.front = term->front && kind != ARC_OUTPUT;
    // A computed weight of 0 leaves the arc out, but "fewer than none" could never hold.
    bool may_vanish =
        term->weight && term->weight->kind != SYNTAX_CONSTANT && kind != ARC_INHIBITOR;
    bool done = !term->weight || lower_whole(loader, term->weight, "an arc's weight",
                                             may_vanish ? 0 : 1, WEIGHT_MAX, &arc.weight);
    done &= arc.weight > 0 && lower_arc_colour(loader, term->colour, &arc);
    if (done && arc.place != NO_INDEX)
        draft_arc(loader, draft, loader->context.transition, arc);
}

static void run_link(Loader *loader, Draft *draft, Side before, const ChainStep *link) {
    const char *name = lower_name(loader, &link->name, &draft->name);
    uint32_t transition = name ? draft_transition(loader, draft, name, link->name.at) : NO_INDEX;
    if (transition == NO_INDEX || !load_spend(loader, link->name.at, (int64_t)before.count))
        return;
    enter_transition(loader, draft, transition);
    VEC_EACH (term, before)
        add_arc(loader, draft, term, term->kind);
    VEC_EACH (setting, link->settings)
        apply_setting(loader, setting);
    // Within a chain, a marked arc belongs to the next transition alone.
    VEC_EACH (term, link->after)
        if (term->kind == ARC_INPUT)
            add_arc(loader, draft, term, ARC_OUTPUT);
    loader->context.draft = NULL;
}

void run_chain(Loader *loader, Draft *draft, const Statement *statement) {
    Side before = statement->chain.before;
    VEC_EACH (link, statement->chain.links) {
        run_link(loader, draft, before, link);
        before = link->after;
    }
}

static void check_arc_on_fifo(Loader *loader, const Place *place, const Arc *arc) {
    if (arc->front && place_is_open(place))
        load_error(loader, arc->at,
                   "'%s' gets tokens from outside, so it cannot have a front arc; pass them on to "
                   "a queue that has, as in %s -[ pass ]-> queue",
                   place->name, place->name);
    else if (arc->kind == ARC_INPUT && !arc->front)
        load_error(loader, arc->at,
                   "'%s' has a front arc, so its tokens can leave only from the front; write >%s "
                   "here too",
                   place->name, place->name);
}

void check_front_arcs(Loader *loader) {
    VEC_EACH (each, loader->piece->nets) {
        const Net *net = *each;
        for (uint32_t t = 0; net->coloured && t < net->transition_count; t++)
            for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_INHIBITOR]; i++) {
                const Arc *arc = &net->transitions[t].arcs[i];
                if (net->places[arc->place].fifo)
                    check_arc_on_fifo(loader, &net->places[arc->place], arc);
            }
    }
}
