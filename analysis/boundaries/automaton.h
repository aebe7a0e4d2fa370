// A deterministic automaton with an output in each state.
#pragma once
#include "engine/base/key_set.h"

// Every automaton has these. The first two lead only to themselves, and are their own outputs.
enum {
    STATE_REFUSED, // the word cannot happen
    STATE_LOST,    // it may overfill a place, or there was no room to follow it
    STATE_START,
};

// A row for each state: its output, then where each label leads.
typedef struct {
    const uint32_t *rows;
    uint32_t state_count, label_count;
} Automaton;

static inline const uint32_t *automaton_row(const Automaton *automaton, uint32_t state) {
    return automaton->rows + (size_t)state * (automaton->label_count + 1);
}

static inline uint32_t automaton_next(const Automaton *automaton, uint32_t state, uint32_t label) {
    return automaton_row(automaton, state)[label + 1];
}

// Appends the rows that every automaton starts with.
void automaton_begin(Indices *rows, uint32_t label_count);

// Appends the rows of the smallest automaton with the same outputs, its states numbered so that
// automata that behave alike come out equal.
void automaton_minimise(const Automaton *automaton, Indices *rows);
