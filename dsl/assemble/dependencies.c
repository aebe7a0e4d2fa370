// A net hears another through a feed, or through a token or an emit that holds its pattern. Asking
// a circle of them for events would never end.
#include "engine/piece/dependencies.h"
#include "dsl/assemble/draft.h"

typedef struct {
    Loader *loader;
    LoadStage *stages;
    Indices path;
} CycleSearch;

static bool feeds_from(const Loader *loader, Value feed, uint32_t source) {
    Indices heard = nets_heard_in(feed);
    bool found = false;
    VEC_EACH (net, heard)
        found |= *net == loader->sections.items[source].index;
    VEC_FREE(heard);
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
    Indices heard = nets_heard_by(net);
    VEC_EACH (source, heard)
        for (uint32_t i = 0; i < walk->loader->sections.count; i++)
            if (walk->loader->sections.items[i].index == *source)
                visit(walk, i);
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
