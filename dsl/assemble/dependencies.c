// A net hears another through a feed, or through a token or an emit that holds its pattern. Asking
// a circle of them for events would never end.
#include "dsl/assemble/draft.h"
#include "engine/pattern/net_value.h"

typedef struct {
    const Loader *loader;
    KeySet seen;   // objects and functions
    Indices heard; // sections
} NetSearch;

static bool first_visit(NetSearch *search, const void *thing) {
    size_t known = search->seen.keys.count;
    return key_set_add(&search->seen, &thing, sizeof thing) == known;
}

static void search_value(NetSearch *search, Value value) {
    if (!value_is_object(value) || value_is(value, VALUE_TEXT) ||
        !first_visit(search, value.object))
        return;
    if (value_is(value, VALUE_NET)) {
        for (uint32_t i = 0; i < search->loader->sections.count; i++)
            if (search->loader->sections.items[i].index == net_value_index(value))
                VEC_PUSH(search->heard, i);
    }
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

static Indices heard_by(const Loader *loader, const Net *net) {
    NetSearch search = {.loader = loader};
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

typedef struct {
    Loader *loader;
    LoadStage *stages;
    Indices path;
} CycleSearch;

static bool feeds_from(const Loader *loader, Value feed, uint32_t source) {
    NetSearch search = {.loader = loader};
    search_value(&search, feed);
    bool found = false;
    VEC_EACH (heard, search.heard)
        found |= *heard == source;
    key_set_free(&search.seen);
    VEC_FREE(search.heard);
    return found;
}

static SourceSpan feed_between(const Loader *loader, const Section *listener, uint32_t source) {
    VEC_EACH (each, listener->postponed)
        if (each->place != NO_INDEX &&
            feeds_from(loader, listener->net->places[each->place].feed, source))
            return each->statement->value.at;
    return NOWHERE;
}

static void report_circle(CycleSearch *walk, uint32_t first) {
    const Section *sections = walk->loader->sections.items;
    size_t from = 0;
    while (walk->path.items[from] != first)
        from++;
    Text circle = {0};
    SourceSpan at = NOWHERE;
    text_add(&circle, sections[first].name);
    for (size_t i = from; i < walk->path.count; i++) {
        uint32_t source = i + 1 < walk->path.count ? walk->path.items[i + 1] : first;
        text_format(&circle, "%s hears %s", i > from ? ", which" : "", sections[source].name);
        if (at.length == 0)
            at = feed_between(walk->loader, &sections[walk->path.items[i]], source);
    }
    load_error(walk->loader, at,
               "nets may not feed each other in a circle: %s; to let them act on each other, put "
               "them in one net",
               circle.items);
    VEC_FREE(circle);
}

static void visit(CycleSearch *walk, uint32_t section) {
    const Net *net = walk->loader->sections.items[section].net;
    if (walk->stages[section] == STAGE_WORKING)
        report_circle(walk, section);
    if (walk->stages[section] != STAGE_UNSEEN || !net)
        return;
    walk->stages[section] = STAGE_WORKING;
    VEC_PUSH(walk->path, section);
    Indices heard = heard_by(walk->loader, net);
    VEC_EACH (source, heard)
        visit(walk, *source);
    VEC_FREE(heard);
    walk->path.count--;
    walk->stages[section] = STAGE_READY;
}

void check_dependencies(Loader *loader) {
    CycleSearch walk = {.loader = loader, .stages = NEW(LoadStage, loader->sections.count)};
    for (uint32_t i = 0; i < loader->sections.count; i++)
        VEC_EACH (each, loader->sections.items[i].postponed)
            if (each->statement->kind == STATEMENT_FEED)
                visit(&walk, i);
    free(walk.stages);
    VEC_FREE(walk.path);
}
