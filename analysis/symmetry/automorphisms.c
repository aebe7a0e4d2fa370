// Finds generators by individualisation and refinement, without backtracking. Vertices are painted
// with a hash of all that can be seen from them. Singling out one place after another gives a chain
// of finer paintings; at each link, singling out a look-alike instead suggests a permutation.
#include "analysis/symmetry/graph.h"
#include "analysis/symmetry/symmetry.h"
#include "engine/base/hash.h"
#include "engine/base/union_find.h"

// The chain keeps a painting for each link.
enum { CHAIN_WORDS_MAX = 16000000 };

typedef uint64_t Paint;

typedef struct {
    Paint paint;
    uint32_t number; // of a vertex, or of the vertices with that paint
} Painted;

typedef VEC(Painted) PaintedList;

typedef struct {
    Paint *paints;
    uint32_t place; // that is singled out next
} ChainLink;

typedef struct {
    const Graph *graph;
    const Effort *effort;
    int64_t work_left;
    Painted *census; // of the painting last refined, by open addressing
    size_t mask;
    Paint *spare;
    PaintedList differing[2];
    uint32_t *image, *orbits;
} Finder;

static bool can_go_on(const Finder *finder) {
    return finder->work_left > 0 && !effort_cancelled(finder->effort);
}

static Painted *census_of(const Finder *finder, Paint paint) {
    size_t at = paint & finder->mask;
    while (finder->census[at].number > 0 && finder->census[at].paint != paint)
        at = (at + 1) & finder->mask;
    return &finder->census[at];
}

static size_t take_census(Finder *finder, const Paint *paints) {
    memset(finder->census, 0, (finder->mask + 1) * sizeof *finder->census);
    size_t different = 0;
    for (uint32_t v = 0; v < finder->graph->vertex_count; v++) {
        Painted *entry = census_of(finder, paints[v]);
        entry->paint = paints[v];
        different += entry->number++ == 0;
    }
    return different;
}

// Singles the vertex out, unless it is NO_INDEX, and spreads the news until it splits nothing more.
static void refine(Finder *finder, Paint *paints, uint32_t vertex) {
    const Graph *graph = finder->graph;
    if (vertex != NO_INDEX)
        paints[vertex] = hash_mix(paints[vertex], 1);
    for (size_t before = 0, now; (now = take_census(finder, paints)) > before && can_go_on(finder);
         before = now) {
        for (uint32_t v = 0; v < graph->vertex_count; v++) {
            Paint around = 0;
            for (size_t i = graph->first_edge[v]; i < graph->first_edge[v + 1]; i++)
                around += hash_mix(paints[(uint32_t)graph->edges[i]], graph->edges[i] >> 32);
            finder->spare[v] = hash_mix(paints[v], around);
        }
        memcpy(paints, finder->spare, graph->vertex_count * sizeof *paints);
        finder->work_left -=
            (int64_t)(4 * (size_t)graph->vertex_count + graph->first_edge[graph->vertex_count]);
    }
}

static Paint *copy_of(const Finder *finder, const Paint *paints) {
    return memory_copied(paints, finder->graph->vertex_count, sizeof *paints);
}

static int compare_painted(const void *left, const void *right) {
    const Painted *a = left, *b = right;
    return a->paint != b->paint ? COMPARE(a->paint, b->paint) : COMPARE(a->number, b->number);
}

// The permutation that takes one painting to the other and moves least. False if there is none.
static bool guess_image(Finder *finder, Paint *const paints[2]) {
    PaintedList *differing = finder->differing;
    for (size_t side = 0; side < 2; side++) {
        differing[side].count = 0;
        for (uint32_t v = 0; v < finder->graph->vertex_count; v++) {
            finder->image[v] = v;
            if (paints[0][v] != paints[1][v])
                VEC_PUSH(differing[side], (Painted){paints[side][v], v});
        }
        VEC_SORT(differing[side], compare_painted);
        finder->work_left -= 32 * (int64_t)differing[side].count;
    }
    for (size_t i = 0; i < differing->count; i++) {
        if (differing[0].items[i].paint != differing[1].items[i].paint)
            return false;
        finder->image[differing[0].items[i].number] = differing[1].items[i].number;
    }
    return true;
}

// The first vertex that the guess moves, and could have moved elsewhere.
static uint32_t doubtful_vertex(const Finder *finder, const Paint *paints) {
    for (uint32_t v = 0; v < finder->graph->vertex_count; v++)
        if (finder->image[v] != v && census_of(finder, paints[v])->number > 1)
            return v;
    return NO_INDEX;
}

// Leaves in `image` an automorphism that takes the link's place to the other, if it finds one.
static bool find_image(Finder *finder, const ChainLink *link, uint32_t other) {
    Paint *paints[] = {copy_of(finder, link[1].paints), copy_of(finder, link->paints)};
    bool found = false;
    for (uint32_t vertex = link->place; !found && vertex != NO_INDEX && can_go_on(finder);) {
        refine(finder, paints[1], other);
        if (!guess_image(finder, paints))
            break;
        found = graph_is_automorphism(finder->graph, finder->image);
        vertex = found ? NO_INDEX : doubtful_vertex(finder, paints[0]);
        if (vertex != NO_INDEX) {
            refine(finder, paints[0], vertex);
            other = finder->image[vertex];
        }
    }
    free(paints[0]);
    free(paints[1]);
    return found;
}

// Those found for later links also leave the earlier places alone, so they count here too.
static void extend_orbit(Finder *finder, const ChainLink *link, Symmetry *symmetry) {
    uint32_t places = finder->graph->place_count, size = 0;
    bool *tried = NEW(bool, places);
    for (uint32_t other = link->place + 1; other < places && can_go_on(finder); other++) {
        uint32_t orbit = sets_find(finder->orbits, other);
        if (link->paints[other] != link->paints[link->place] || tried[orbit] ||
            orbit == sets_find(finder->orbits, link->place))
            continue;
        tried[orbit] = true;
        if (!find_image(finder, link, other))
            continue;
        symmetry_add(symmetry, finder->image, places);
        for (uint32_t p = 0; p < places; p++)
            sets_join(finder->orbits, p, finder->image[p]);
    }
    for (uint32_t p = 0; p < places; p++)
        size += sets_find(finder->orbits, p) == sets_find(finder->orbits, link->place);
    symmetry->order *= size;
    free(tried);
}

static void follow_chain(Finder *finder, Symmetry *symmetry) {
    const Graph *graph = finder->graph;
    VEC(ChainLink) chain = {0};
    Paint *paints = NEW(Paint, graph->vertex_count);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        paints[v] = hash_mix(0, graph->kinds.items[v]);
    int64_t reserve = finder->work_left / 2;
    refine(finder, paints, NO_INDEX);
    for (uint32_t p = 0; p < graph->place_count && finder->work_left > reserve &&
                         chain.count * graph->vertex_count < CHAIN_WORDS_MAX;
         p++)
        if (census_of(finder, paints[p])->number > 1) {
            VEC_PUSH(chain, (ChainLink){copy_of(finder, paints), p});
            refine(finder, paints, p);
        }
    VEC_PUSH(chain, (ChainLink){paints, NO_INDEX});
    for (size_t i = chain.count - 1; i-- > 0;)
        extend_orbit(finder, &chain.items[i], symmetry);
    VEC_EACH (link, chain)
        free(link->paints);
    VEC_FREE(chain);
}

Symmetry symmetry_find(const Problem *problem, int64_t work) {
    Graph graph = graph_of_problem(problem);
    size_t slots = 2;
    while (slots < 2 * (size_t)graph.vertex_count)
        slots *= 2;
    Finder finder = {&graph,
                     &problem->question->search.effort,
                     work,
                     NEW(Painted, slots),
                     slots - 1,
                     NEW(Paint, graph.vertex_count),
                     .image = NEW(uint32_t, graph.vertex_count),
                     .orbits = sets_new(graph.place_count)};
    Symmetry symmetry = {.order = 1};
    follow_chain(&finder, &symmetry);
    symmetry_widen(&symmetry, graph.place_count);
    free(finder.census);
    free(finder.spare);
    free(finder.image);
    free(finder.orbits);
    VEC_FREE(finder.differing[0]);
    VEC_FREE(finder.differing[1]);
    graph_free(&graph);
    return symmetry;
}
