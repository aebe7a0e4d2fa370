// A checker too simple to be wrong, for differential tests, and random things to ask it.
#pragma once
#include "analysis/effort.h"
#include "engine/net/formula.h"
#include "engine/net/state.h"
#include "engine/piece/piece.h"

// It has at most this many transitions, so that a set of them is a word.
enum { NAIVE_TRANSITIONS_MAX = 32 };

typedef struct {
    uint32_t target, fired;
} NaiveEdge;

typedef struct {
    State state;
    uint32_t fired;   // on the way in, of the transitions that are watched
    uint32_t enabled; // by the marking
    uint32_t depth;
    uint32_t quiet; // where it loops to if it is dead
    VEC(NaiveEdge) edges;
} NaiveNode;

typedef struct {
    const Net *net;
    View view;
    bool complete;
    VEC(NaiveNode) nodes; // breadth first
    KeySet keys;
    Store *store;
} NaiveGraph;

// The piece's first net, which has no open place, up to `most` states. Under `orders`, black tokens
// move by a rule of its own; under `played`, a race is run in every order.
NaiveGraph naive_explore(const Piece *piece, View view, uint32_t watched, size_t most);
void naive_free(NaiveGraph *graph);

// The transitions that the formula's `firing` atoms name.
uint32_t naive_watched(const Formula *formula);
// Whether it holds in each state of a complete graph, by plain fixed points. The caller frees it.
bool *naive_holds(const NaiveGraph *graph, const Formula *formula, bool dead_states_end);

const char *one_of(uint64_t *seed, const char *const *choices);
#define ONE_OF(seed, ...) one_of(seed, (const char *const[]){__VA_ARGS__, NULL})

// A net of black tokens with every arc kind, often in several parts. Appends its text to `text`.
Piece *random_black_piece(uint64_t seed, Text *text);
void write_random_atom(Text *text, uint64_t *seed, const Net *net);
// A formula about the piece's first net, which goes into the piece.
const Formula *formula_from(Piece *piece, const char *text);
// The same at random. Appends its text to `text`.
const Formula *random_formula(uint64_t *seed, Piece *piece, Text *text);

// How many times more seeds to try than usual: PETRICHOR_CHECKER_EFFORT, or else 1.
int test_effort(void);
