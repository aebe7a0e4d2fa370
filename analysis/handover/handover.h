// How a performance goes on after an edit or a poke: for each connected subnet, whether it runs
// from cycle 0 or is taken up from a state. It is plain data, from which any thread can make the
// same Performance.
#pragma once
#include "analysis/handover/carry.h"
#include "analysis/handover/fingerprint.h"
#include "engine/piece/performance.h"

typedef enum {
    SUBNET_LEFT_ALONE,
    SUBNET_KEEPS_PLACE, // only sounds or colours changed
    SUBNET_CARRIED_OVER,
    SUBNET_JOINS_IN_PHASE, // restarted as if it had played since cycle 0
    SUBNET_STARTS_FROM_TOP,
    SUBNET_POKED,
} SubnetFate;

typedef struct {
    SubnetFate fate;
    Fingerprint fingerprint;
    bool is_new;   // none of its places was there before
    bool faithful; // it plays just what its net would have since cycle 0
    bool resumed;  // from `opening`, with `earlier` for the times before
    Opening opening;
    Earlier earlier;
} SubnetPlan;

typedef struct {
    Subnets subnets;
    SubnetPlan *plans;
    bool has_ended; // it is the `!end` net, and had ended before
} NetPlan;

typedef struct {
    const Piece *piece;
    Rat at;
    Store *store;
    NetPlan *nets;
    bool needs_past;
    Failure harm; // how a poked subnet would soon fail, once it is settled
} Handover;

// Everything from cycle 0. The piece must outlive the handover.
Handover *handover_new(const Piece *piece);
void handover_free(Handover *handover);

// What is playing: a performance and the handover that it was made from.
typedef struct {
    const Handover *handover;
    Performance *performance;
} Playing;

// `at` is no earlier than the playing handover's. Call handover_settle once all changes are made.
Handover *handover_edit(Playing playing, const Piece *piece, Rat at);
// Makes a subnet start again from its declared tokens.
void plan_from_top(const Handover *handover, SubnetPlan *plan, const Net *subnet);
// Decides what earlier times give, which depends on whether each resumed subnet now has a loop.
void handover_settle(Handover *handover, const Performance *past);

// The performance needs neither the handover nor its store; give it a past if that `needs_past`.
Performance *handover_perform(const Handover *handover);
// Does all that is slow about such a performance's first queries, as far as it can without a past.
bool handover_warm_up(const Handover *handover, Performance *performance, Failure *failure);

// A span so short that querying it costs only the catching up with nets read at other speeds.
static inline Span first_moment(Rat at) {
    return (Span){at, rat_add(at, (Rat){1, 1 << 14})};
}
