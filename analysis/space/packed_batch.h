// The inner loops of the packed explorer. Successors are made a batch at a time and looked up
// afterwards, so that each slot of the table can be fetched from memory well before it is needed.
#pragma once
#include "analysis/space/packed_rule.h"
#include "analysis/space/space.h"
#include "analysis/space/state_table.h"

// All zeros is an empty batch.
typedef struct {
    VEC(Degree) degrees;    // of each source
    VEC(Edge) edges;        // their targets are set by batch_look_up
    VEC(uint64_t) hashes;   // of each edge's marking
    VEC(uint64_t) markings; // those markings
    Indices pending;        // the edges to look up
    VEC(uint64_t) enabled;  // scratch
    VEC(int64_t) counts;    // scratch
    Indices offered;        // scratch
    VEC(uint64_t) fired;    // for each group, what any source enables
    bool overflowed;        // a field was too narrow, so the markings are of no use
} PackedBatch;

typedef struct {
    const PackedRule *rule;
    const uint64_t *sources;
    size_t source_count;
    size_t words_wanted; // it takes no more sources once the markings fill this many words
    // Breadth first, most edges lead to a marking that was made a moment ago. Where only new
    // markings matter, such ones are remembered here by hash, and edges to them get the target 0;
    // those that change nothing are not even listed. Else NULL. Every entry is a known marking.
    uint64_t *recent;
    size_t recent_mask;
    Chooser chooser;
} BatchOrder;

void batch_fill(PackedBatch *batch, const BatchOrder *order);

// Finds each edge's target among the `*count` markings, adding those that are new, for which there
// must be room. Returns how many edges were done before one would have made more than `most`.
size_t batch_look_up(PackedBatch *batch, uint32_t words, const StateTable *table,
                     uint64_t *markings, size_t *count, size_t most);

void batch_free(PackedBatch *batch);
