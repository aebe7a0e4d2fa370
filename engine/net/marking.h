// A marking: the tokens in each place. Every place has a count. A coloured place also has a queue,
// oldest first, in which equal neighbours are one *run*: 60, 60, 64 is two runs.
#pragma once
#include "engine/net/net.h"

typedef struct {
    TokenRun *items; // oldest first
    uint32_t count, room_after, room_before;
} TokenQueue;

typedef struct {
    const Net *net;
    int64_t *counts;
    TokenQueue *queues; // NULL unless the net is coloured; used only for coloured places
} Marking;

// A place's count from some time on.
typedef struct {
    Rat from;
    int64_t count;
} CountStep;
typedef VEC(CountStep) CountHistory;

// Appends a step, unless it changes nothing. It replaces a last step that is no earlier.
void count_history_add(CountHistory *out, Rat from, int64_t count);

// Each is freed with marking_free.
Marking marking_empty(const Net *net);
Marking marking_initial(const Net *net);
void marking_free(Marking *marking);
// Both are markings of one net.
void marking_assign(Marking *marking, const Marking *source);

void marking_add(Marking *marking, uint32_t place, Value colour, int64_t count);
// Takes the oldest tokens of that colour, which must be there.
void marking_remove(Marking *marking, uint32_t place, Value colour, int64_t count);
// Adds the tokens of a subnet's marking; `places` gives the index here of each of the subnet's.
void marking_add_subnet(Marking *marking, const Marking *subnet, const uint32_t *places);
void marking_clear(Marking *marking, uint32_t place);

// A place's tokens, oldest first, whether it is coloured or not.
uint32_t marking_run_count(const Marking *marking, uint32_t place);
TokenRun marking_run(const Marking *marking, uint32_t place, uint32_t index);
int64_t marking_count_colour(const Marking *marking, uint32_t place, Value colour);

// Forgets the order of a place's tokens by sorting them, as the `orders` view does. A place
// with a front arc keeps its order.
void marking_sort(Marking *marking, uint32_t place);
bool marking_place_equal(const Marking *a, const Marking *b, uint32_t place);
bool marking_equal(const Marking *a, const Marking *b);
// Whether it is the net's final marking. Open places are not compared.
bool marking_is_final(const Marking *marking);

// Appends bytes that are equal just when markings are. They refer to the colours' objects, so they
// can be decoded only while those live. Decoding returns the end of what it read.
void marking_encode(const Marking *marking, Bytes *out);
const uint8_t *marking_decode(Marking *marking, const uint8_t *bytes);

void marking_mark(const Marking *marking, Store *store);

// One colour, in the same way.
void colour_encode(Value colour, Bytes *out);
Value colour_decode(const uint8_t **bytes);

// As marking_encode, with another way to write colours.
typedef void (*ColourEncoder)(Value colour, Bytes *out);
void marking_encode_with(const Marking *marking, ColourEncoder encode, Bytes *out);
