// Hopcroft's algorithm: a buffer of n cells would take n rounds of plainer refinement.
#include "analysis/boundaries/automaton.h"

typedef struct {
    uint32_t first, marked, end; // in `states`; the marked ones come first
} StateBlock;

typedef struct {
    uint32_t *states, *position, *block_of;
    VEC(StateBlock) blocks;
    Indices touched;
} Partition;

void automaton_begin(Indices *rows, uint32_t label_count) {
    for (uint32_t state = 0; state < STATE_START; state++)
        for (uint32_t i = 0; i <= label_count; i++)
            VEC_PUSH(*rows, state);
}

static void mark(Partition *partition, uint32_t state) {
    StateBlock *block = &partition->blocks.items[partition->block_of[state]];
    if (block->marked == block->first)
        VEC_PUSH(partition->touched, partition->block_of[state]);
    uint32_t other = partition->states[block->marked];
    partition->states[partition->position[other] = partition->position[state]] = other;
    partition->states[partition->position[state] = block->marked++] = state;
}

// The smaller half of each block that is partly marked becomes a new block.
static void split(Partition *partition) {
    VEC_EACH (number, partition->touched) {
        StateBlock *block = &partition->blocks.items[*number];
        StateBlock low = {block->first, block->first, block->marked},
                   high = {block->marked, block->marked, block->end};
        bool low_is_smaller = low.end - low.first < high.end - high.first;
        StateBlock added = low_is_smaller ? low : high;
        *block = low_is_smaller ? high : low;
        for (uint32_t i = added.first; i < added.end; i++)
            partition->block_of[partition->states[i]] = (uint32_t)partition->blocks.count;
        if (added.first < added.end)
            VEC_PUSH(partition->blocks, added);
    }
    partition->touched.count = 0;
}

static int compare_words(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static Partition partition_by_output(const Automaton *automaton) {
    uint32_t count = automaton->state_count;
    Partition partition = {NEW(uint32_t, count), NEW(uint32_t, count),
                           .block_of = NEW(uint32_t, count)};
    uint64_t *sorted = NEW(uint64_t, count);
    for (uint32_t state = 0; state < count; state++)
        sorted[state] = (uint64_t)*automaton_row(automaton, state) << 32 | state;
    qsort(sorted, count, sizeof *sorted, compare_words);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t state = partition.states[i] = (uint32_t)sorted[i];
        if (i == 0 || sorted[i] >> 32 != sorted[i - 1] >> 32)
            VEC_PUSH(partition.blocks, (StateBlock){i, i, i});
        VEC_LAST(partition.blocks).end++;
        partition.position[state] = i;
        partition.block_of[state] = (uint32_t)partition.blocks.count - 1;
    }
    free(sorted);
    return partition;
}

static void refine(Partition *partition, const Automaton *automaton) {
    // For each state and label, a list of the states that lead there.
    uint32_t labels = automaton->label_count;
    size_t size = (size_t)automaton->state_count * labels;
    uint32_t *heads = NEW(uint32_t, size), *tails = NEW(uint32_t, size);
    for (uint32_t state = 0; state < automaton->state_count; state++)
        for (uint32_t label = 0; label < labels; label++) {
            uint32_t *head = &heads[automaton_next(automaton, state, label) * labels + label];
            tails[state * labels + label] = *head;
            *head = state + 1;
        }
    Indices targets = {0};
    for (size_t number = 0; number < partition->blocks.count; number++) {
        StateBlock block = partition->blocks.items[number];
        targets.count = 0;
        VEC_APPEND(targets, partition->states + block.first, block.end - block.first);
        for (uint32_t label = 0; label < labels; label++) {
            VEC_EACH (target, targets)
                for (uint32_t next = heads[*target * labels + label]; next > 0;
                     next = tails[(next - 1) * labels + label])
                    mark(partition, next - 1);
            split(partition);
        }
    }
    VEC_FREE(targets);
    free(heads);
    free(tails);
}

void automaton_minimise(const Automaton *automaton, Indices *rows) {
    Partition partition = partition_by_output(automaton);
    refine(&partition, automaton);
    uint32_t *numbers = NEW(uint32_t, partition.blocks.count); // plus one
    Indices order = {0};
    for (uint32_t state = 0; state <= STATE_START; state++) {
        VEC_PUSH(order, state);
        numbers[partition.block_of[state]] = state + 1;
    }
    for (size_t i = 0; i < order.count; i++) {
        VEC_PUSH(*rows, *automaton_row(automaton, order.items[i]));
        for (uint32_t label = 0; label < automaton->label_count; label++) {
            uint32_t next = automaton_next(automaton, order.items[i], label);
            uint32_t *number = &numbers[partition.block_of[next]];
            if (*number == 0) {
                VEC_PUSH(order, next);
                *number = (uint32_t)order.count;
            }
            VEC_PUSH(*rows, *number - 1);
        }
    }
    VEC_FREE(order);
    free(numbers);
    free(partition.states);
    free(partition.position);
    free(partition.block_of);
    VEC_FREE(partition.blocks);
    VEC_FREE(partition.touched);
}
