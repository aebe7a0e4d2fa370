// The graph of `played` with its odds: a node for each state, and a branch for each outcome of its
// round. It is a Markov chain, on which odds, kept rules and steering are all worked out. Nodes are
// numbered breadth first from 0, the start. Feeds play what they really play, and no performer
// adds any token.
#pragma once
#include "engine/base/edges.h"
#include "engine/net/cursor.h"
#include "engine/net/outcomes.h"

// What happens on a branch. Branches that are alike in this share a label.
typedef struct {
    Rat duration;
    Observation seen;
    uint32_t fired_count;
    uint32_t fired[]; // in order
} BranchLabel;

typedef struct {
    const Net *net;
    KeySet nodes, labels;
    VEC(Edge) branches;
    Chances chances; // of each branch
    Indices ends;    // where each expanded node's branches end
    State state;     // the node that was loaded last
    Stepper stepper; // holds any failure
    // If not, a branch that breaks a kept rule leads back to its own node. True at first.
    bool goes_past_breaches;
    Chances of_round;
    Bytes key;
    // In a fed net a node also holds its time, less any whole periods of the feeds.
    Feed feed;
    Repeat feeds;
    VEC(Arrival) arrivals; // from the start on
    int64_t cycles_fed;    // those below this are in `arrivals`
    State next;
} ChoiceGraph;

// The graph holds only the next instant of `start`, or with NULL the first. It makes a store of its
// own over `parent`, and must stay where it is until it is closed.
void choice_graph_open(ChoiceGraph *graph, const Net *net, const Store *parent, Feeder feeder,
                       const Cursor *start);
void choice_graph_close(ChoiceGraph *graph);

static inline size_t choice_graph_size(const ChoiceGraph *graph) {
    return graph->nodes.keys.count;
}
static inline bool choice_graph_is_complete(const ChoiceGraph *graph) {
    return graph->ends.count == choice_graph_size(graph);
}
size_t choice_graph_bytes(const ChoiceGraph *graph);

// Gives the next node, `ends.count`, its branches. False on a failure.
bool choice_graph_expand(ChoiceGraph *graph);
// Passes over the next node, which is left with none.
void choice_graph_skip(ChoiceGraph *graph);

// Of an expanded node. One where the net has stopped has none.
static inline Edges choice_graph_branches(const ChoiceGraph *graph, uint32_t node) {
    assert(node < graph->ends.count);
    uint32_t first = node > 0 ? graph->ends.items[node - 1] : 0;
    return (Edges){graph->branches.items + first, graph->ends.items[node] - first};
}
static inline double choice_graph_chance(const ChoiceGraph *graph, const Edge *branch) {
    return graph->chances.items[branch - graph->branches.items];
}
static inline const BranchLabel *choice_graph_label(const ChoiceGraph *graph, uint32_t label) {
    return (const BranchLabel *)graph->labels.keys.items[label].bytes;
}

// The node's state, at time 0 unless the net is fed. It lasts until the next call on the graph.
State *choice_graph_load(ChoiceGraph *graph, uint32_t node);

// The branches turned round: those into node n are `items[first[n]]` up to `items[first[n + 1]]`.
typedef struct {
    uint32_t *first;
    struct BranchSource {
        uint32_t node, label;
    } * items;
} BranchSources;

BranchSources choice_graph_sources(const ChoiceGraph *graph);
void branch_sources_free(BranchSources *sources);

#define SOURCES_EACH(source, sources, node)                                                        \
    for (const struct BranchSource *source = (sources).items + (sources).first[node];              \
         source < (sources).items + (sources).first[(node) + 1]; source++)
