// The tokens that patterns drop into a net's fed places.
#pragma once
#include "engine/net/net.h"
#include "engine/net/repeat.h"

typedef struct {
    Rat at;
    Value colour;
} FedToken;
typedef VEC(FedToken) FedTokens;

// How a run hears the patterns that feed it.
typedef struct {
    void *context;
    // Appends a token, with its colour in `store`, for each onset in the span.
    void (*onsets)(void *context, Value pattern, Span span, Store *store, Budget *budget,
                   FedTokens *out);
    Repeat (*repeat)(void *context, Value pattern, Budget *budget);
} Feeder;

typedef struct {
    Rat at;
    uint32_t place, order;
    Value colour;
} Arrival;

int arrivals_in_order(const void *left, const void *right);

// How many of some arrivals, soonest first, come before a time; if `inclusive`, also at it.
size_t arrivals_before(const Arrival *arrivals, size_t count, Rat time, bool inclusive);

// Holds one cycle's arrivals at a time. Made with feed_open.
typedef struct {
    const Net *net;
    Store *store;
    Feeder feeder;
    Indices places;
    bool loaded;
    int64_t cycle;
    VEC(Arrival) arrivals; // soonest first
} Feed;

Feed feed_open(const Net *net, Store *store, Feeder feeder);
void feed_close(Feed *feed);

// Fetches that cycle's arrivals. Returns false, with none, if the budget ran out.
bool feed_load(Feed *feed, int64_t cycle, Budget *budget);
// How all the feeds together repeat; with none, they end at 0.
Repeat feed_repeat(const Feed *feed, Budget *budget);
