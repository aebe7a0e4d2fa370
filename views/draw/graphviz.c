#include "views/draw/graphviz.h"

#include "system/late_library.h"

#include <gvc.h>

// Graphviz never frees some of what it takes, which is not ours to mend.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LEAKS_ARE_WATCHED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(LEAKS_ARE_WATCHED)
#include <sanitizer/lsan_interface.h>
#define IGNORE_LEAKS(ignore) ((ignore) ? __lsan_disable() : __lsan_enable())
#else
#define IGNORE_LEAKS(ignore) ((void)0)
#endif

#define GRAPHVIZ_NAMES(X)                                                                          \
    X(gvContext)                                                                                   \
    X(gvLayout)                                                                                    \
    X(gvFreeLayout) X(agopen) X(agclose) X(agnode) X(agedge) X(agsafeset) X(agseterr) X(Agdirected)

static struct { GRAPHVIZ_NAMES(LATE_MEMBER) } late;
static GVC_t *context;

// Up to this size it is cheap to let springs settle until chains are straight and symmetry shows.
enum { POLISHED_NODES_MAX = 60 };
// Square routes take seconds beyond this many links, and soon minutes.
enum { LOOPS_FOLLOWED_MAX = 40, ORTHOGONAL_LINKS_MAX = 800 };

typedef struct {
    Diagram *diagram;
    const DiagramComponent *component;
    Agraph_t *graph;
    Agnode_t **nodes; // numbered as the diagram's are
    Agedge_t **edges; // numbered as the component's links are
} Job;

static void set(void *object, const char *name, const char *value) {
    late.agsafeset(object, (char *)name, (char *)value, "");
}

static void set_number(void *object, const char *name, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    set(object, name, text);
}

static bool load(Failure *failure) {
    static const LateSymbol SYMBOLS[] = {GRAPHVIZ_NAMES(LATE_SYMBOL)};
    if (!context && late_library_open(GRAPHVIZ_LIBRARY, SYMBOLS, COUNT_OF(SYMBOLS),
                                      "Graphviz (`--layout ring` does not)", failure)) {
        late.agseterr(AGMAX);
        context = late.gvContext();
    }
    return context;
}

static Agnode_t *add_node(Agraph_t *graph, const Node *node, uint32_t number) {
    char name[16];
    snprintf(name, sizeof name, "n%u", number);
    Agnode_t *added = late.agnode(graph, name, true);
    set(added, "label", "");
    set(added, "shape", node->round ? "circle" : "box");
    set(added, "fixedsize", "true");
    set_number(added, "width", 2 * (node->half.x + 1) / POINTS_PER_INCH);
    set_number(added, "height", 2 * (node->half.y + 1) / POINTS_PER_INCH);
    return added;
}

static const Link *link_of(const Job *job, size_t edge) {
    return &job->diagram->links.items[job->component->links.items[edge]];
}

// With `depths`, each edge runs away from the shallower of its ends, whichever way its link does.
static bool job_open(Job *job, Diagram *diagram, const DiagramComponent *component,
                     const uint32_t *depths, Failure *failure) {
    IGNORE_LEAKS(true);
    if (!load(failure)) {
        IGNORE_LEAKS(false);
        return false;
    }
    *job = (Job){diagram, component, late.agopen("g", *late.Agdirected, NULL),
                 NEW(Agnode_t *, diagram->nodes.count), NEW(Agedge_t *, component->links.count)};
    VEC_EACH (node, component->nodes)
        job->nodes[*node] = add_node(job->graph, &diagram->nodes.items[*node], *node);
    for (size_t i = 0; i < component->links.count; i++) {
        const Link *link = link_of(job, i);
        bool turned = depths && depths[link->from] > depths[link->to];
        job->edges[i] = late.agedge(job->graph, job->nodes[turned ? link->to : link->from],
                                    job->nodes[turned ? link->from : link->to], NULL, true);
        set(job->edges[i], "dir", "none");
    }
    return true;
}

static Point point_of(pointf point) {
    return (Point){point.x, -point.y};
}

static void take_route(Job *job, size_t edge) {
    const splines *route = ED_spl(job->edges[edge]);
    if (!route || route->size != 1 || route->list[0].size < 4)
        return;
    Link *link = &job->diagram->links.items[job->component->links.items[edge]];
    size_t count = link->point_count = (size_t)route->list[0].size;
    link->points = ARENA_NEW(&job->diagram->arena, Point, count);
    // A link that runs against the layers may come back reversed.
    Point start = job->diagram->nodes.items[link->from].at;
    bool reversed = point_distance(point_of(route->list[0].list[0]), start) >
                    point_distance(point_of(route->list[0].list[count - 1]), start);
    for (size_t i = 0; i < count; i++)
        link->points[i] = point_of(route->list[0].list[reversed ? count - 1 - i : i]);
}

static bool job_finish(Job *job, const char *engine, Failure *failure) {
    bool done = late.gvLayout(context, job->graph, engine) == 0;
    if (done) {
        VEC_EACH (node, job->component->nodes)
            job->diagram->nodes.items[*node].at = point_of(ND_coord(job->nodes[*node]));
        for (size_t i = 0; i < job->component->links.count; i++)
            take_route(job, i);
        late.gvFreeLayout(context, job->graph);
    }
    late.agclose(job->graph);
    free(job->nodes);
    free(job->edges);
    IGNORE_LEAKS(false);
    return done || failure_set(failure, NOWHERE,
                               "Graphviz's `%s` engine is not installed, or could not lay out this "
                               "net; try another --layout",
                               engine);
}

// Room for both ends, for the label, and round a busy node for its many links.
static double spring_length(const Diagram *diagram, const Link *link, const uint32_t *degrees) {
    const Node *from = &diagram->nodes.items[link->from], *to = &diagram->nodes.items[link->to];
    Point ends = point_add(from->half, to->half);
    return 0.7 * ends.x + 0.3 * ends.y + 1.2 * link->label.half.x +
           30 * sqrt(MAX_OF(degrees[link->from], degrees[link->to])) +
           14 * fmin(fmax(MIN_OF(degrees[link->from], degrees[link->to]) - 2.0, 0), 8);
}

bool graphviz_springs(Diagram *diagram, const DiagramComponent *component, unsigned seed,
                      Failure *failure) {
    Job job;
    if (!job_open(&job, diagram, component, NULL, failure))
        return false;
    uint32_t *degrees = NEW(uint32_t, diagram->nodes.count);
    for (size_t i = 0; i < component->links.count; i++) {
        degrees[link_of(&job, i)->from]++;
        degrees[link_of(&job, i)->to]++;
    }
    for (size_t i = 0; i < component->links.count; i++)
        set_number(job.edges[i], "len",
                   spring_length(diagram, link_of(&job, i), degrees) / POINTS_PER_INCH);
    free(degrees);
    set_number(job.graph, "start", seed);
    if (component->nodes.count <= POLISHED_NODES_MAX)
        set(job.graph, "epsilon", "0.000001");
    set(job.graph, "splines", "none");
    return job_finish(&job, "neato", failure);
}

// How many links, taken either way, each node is from the component's first. The caller frees it.
static uint32_t *depths_in(const Diagram *diagram, const DiagramComponent *component) {
    uint32_t *depths = NEW(uint32_t, diagram->nodes.count);
    depths[component->nodes.items[0]] = 1;
    for (uint32_t depth = 1, deepest = 1; depth <= deepest; depth++) {
        VEC_EACH (index, component->links) {
            const Link *link = &diagram->links.items[*index];
            uint32_t *from = &depths[link->from], *to = &depths[link->to];
            if (MAX_OF(*from, *to) == depth && MIN_OF(*from, *to) == 0)
                *(*from ? to : from) = deepest = depth + 1;
        }
    }
    return depths;
}

bool graphviz_layers(Diagram *diagram, const DiagramComponent *component, bool orthogonal,
                     Failure *failure) {
    if (orthogonal && component->links.count > ORTHOGONAL_LINKS_MAX)
        return failure_set(
            failure, NOWHERE,
            "--layout orthogonal can route %d arcs, and this net has %zu; try layered",
            ORTHOGONAL_LINKS_MAX, component->links.count);
    Job job;
    // Following the arrows through a tangle makes links that span scores of layers, and those cost
    // minutes. Layers by distance have none.
    bool tangled = component->links.count > component->nodes.count + LOOPS_FOLLOWED_MAX;
    uint32_t *depths = tangled ? depths_in(diagram, component) : NULL;
    bool opened = job_open(&job, diagram, component, depths, failure);
    free(depths);
    if (!opened)
        return false;
    double widest_label = 0;
    for (size_t i = 0; i < component->links.count; i++)
        widest_label = fmax(widest_label, 2 * link_of(&job, i)->label.half.x);
    set(job.graph, "rankdir", "LR");
    set(job.graph, "splines", orthogonal ? "ortho" : "spline");
    set_number(job.graph, "nodesep", 0.65);
    set_number(job.graph, "ranksep", 0.7 + fmin(widest_label / POINTS_PER_INCH, 1));
    // Polishing beyond this takes minutes on a tangled net, and barely shows.
    set_number(job.graph, "nslimit", 4);
    set_number(job.graph, "mclimit", 0.5);
    return job_finish(&job, "dot", failure);
}
