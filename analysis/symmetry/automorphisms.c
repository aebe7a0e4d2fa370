// Has nauty find generators of the graph's automorphism group. It is opened when first needed.
#include "analysis/symmetry/graph.h"
#include "analysis/symmetry/symmetry.h"
#include "engine/base/exhaustion.h"
#include "system/late_library.h"

#include <assert.h>
#include <nausparse.h>
#include <pthread.h>

// nauty recurses once for each vertex that it singles out.
enum { LEVELS_MAX = 2000 };
// It remembers automorphisms, two sets of vertices each, to prune its search.
enum { WORKSPACE_SETS = 120 };

#define NAUTY_NAMES(X)                                                                             \
    X(nauty)                                                                                       \
    X(dispatch_sparse) X(nauty_kill_request) X(nauty_freedyn) X(nautil_freedyn) X(nausparse_freedyn)
static struct { NAUTY_NAMES(LATE_MEMBER) } late;

// Its callbacks take no context and one flag stops all its searches, so they go one at a time.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const Problem *problem;
    Symmetry *symmetry;
    int64_t work_left;
} current;

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): nauty fixes these.
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void on_generator(int count, int *image, int *orbits, int orbit_count, int fixed, int n) {
    for (uint32_t p = 0; p < current.problem->place_count; p++)
        assert((uint32_t)image[p] < current.problem->place_count);
    symmetry_add(current.symmetry, (const uint32_t *)image, current.problem->place_count);
}

// Places are singled out first, so the sizes of their orbits multiply to the order of the group on
// places alone, which twin transitions do not swell.
static void on_level(int *lab, int *ptn, int level, int *orbits, statsblk *stats, int vertex,
                     int orbit_size, int cell_size, int cells, int children, int n) {
    if ((uint32_t)vertex < current.problem->place_count)
        current.symmetry->order *= orbit_size;
}

static void on_node(graph *g, int *lab, int *ptn, int level, int cells, int target, int code, int m,
                    int n) {
    *late.nauty_kill_request |= (current.work_left -= n) < 0 || level > LEVELS_MAX ||
                                effort_cancelled(&current.problem->question->search.effort);
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)

static sparsegraph adjacency_of(const Graph *drawn) {
    size_t count = drawn->colours.count, ends = drawn->ends.count;
    sparsegraph sparse = {ends,           NEW(size_t, count + 1), (int)count,    NEW(int, count),
                          NEW(int, ends), .vlen = count,          .dlen = count, .elen = ends};
    VEC_EACH (end, drawn->ends)
        sparse.v[*end + 1]++;
    for (size_t v = 0; v < count; v++)
        sparse.v[v + 1] += sparse.v[v];
    for (size_t i = 0; i < ends; i++) {
        uint32_t from = drawn->ends.items[i];
        sparse.e[sparse.v[from] + (size_t)sparse.d[from]++] = (int)drawn->ends.items[i ^ 1];
    }
    return sparse;
}

// `lab` lists the vertices by colour, and `ptn` is 0 where a colour ends.
static void partition_by_colour(const Indices *colours, int *lab, int *ptn) {
    uint32_t *next = NEW(uint32_t, colours->count + 1);
    VEC_EACH (colour, *colours)
        next[*colour + 1]++;
    for (size_t colour = 0; colour < colours->count; colour++)
        next[colour + 1] += next[colour];
    for (size_t v = 0; v < colours->count; v++)
        lab[next[colours->items[v]]++] = (int)v;
    for (size_t i = 0; i + 1 < colours->count; i++)
        ptn[i] = colours->items[lab[i]] == colours->items[lab[i + 1]];
    free(next);
}

static void search(const Graph *drawn) {
    sparsegraph sparse = adjacency_of(drawn);
    size_t count = drawn->colours.count;
    int *lab = NEW(int, 3 * count), *ptn = lab + count, *orbits = ptn + count;
    partition_by_colour(&drawn->colours, lab, ptn);
    // A `tc_level` of 0 always splits the first cell that can be split.
    optionblk options = {.userautomproc = on_generator,
                         .userlevelproc = on_level,
                         .usernodeproc = on_node,
                         .tc_level = 0,
                         .dispatch = late.dispatch_sparse};
    *late.nauty_kill_request = 0;
    // The shorter `sparsenauty` would keep a workspace for each thread, and never free it.
    int words = SETWORDSNEEDED(sparse.nv), room = WORKSPACE_SETS * words;
    setword *workspace = NEW(setword, (size_t)room);
    late.nauty((graph *)&sparse, lab, ptn, NULL, orbits, &options, &(statsblk){0}, workspace, room,
               words, sparse.nv, NULL);
    free(workspace);
    late.nauty_freedyn();
    late.nautil_freedyn();
    late.nausparse_freedyn();
    free(lab);
    free(sparse.v);
    free(sparse.d);
    free(sparse.e);
}

static void end_turn(void) {
    on_attempt_abandoned(NULL);
    current.symmetry = NULL;
    pthread_mutex_unlock(&lock);
}

Symmetry symmetry_find(const Problem *problem, int64_t work) {
    static const LateSymbol symbols[] = {NAUTY_NAMES(LATE_SYMBOL)};
    Symmetry symmetry = {.order = 1};
    Graph drawn = graph_of_problem(problem);
    pthread_mutex_lock(&lock);
    on_attempt_abandoned(end_turn);
    current = (__typeof__(current)){problem, &symmetry, work};
    if (late.nausparse_freedyn ||
        late_library_open(NAUTY_LIBRARY, symbols, COUNT_OF(symbols), "nauty", &(Failure){0}))
        search(&drawn);
    end_turn();
    graph_free(&drawn);
    symmetry_widen(&symmetry, problem->place_count);
    return symmetry;
}
