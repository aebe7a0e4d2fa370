// Splits a net into its connected subnets. Two rings that share no place are two subnets, and can
// be played or checked separately. There is always at least one.
//
// Each subnet is a Net with the whole net's name and rules, but no name tables: look a name up in
// the whole net.
#pragma once
#include "engine/net/formula.h"
#include "engine/net/net.h"

typedef struct {
    const Net *net;
    const uint32_t *places, *transitions; // the whole net's index for each of the subnet's
} Subnet;

typedef struct {
    uint32_t subnet, index;
} SubnetIndex;

typedef struct {
    Subnet *items; // in order of first transition; places that no arc touches make one last subnet
    size_t count;
    SubnetIndex *of_place, *of_transition;
    const Net *whole;
    Arena arena;
} Subnets;

// For questions that ignore time and policy.
Subnets subnets_connected(const Net *net);
// For performances: under `event` timing all transitions compete, and kept rules bind them all, so
// the net is one subnet.
Subnets subnets_performed(const Net *net);
void subnets_free(Subnets *subnets);

// For each subnet, whether a local formula names a node in it. The caller frees them.
bool *subnets_mentioned(const Subnets *subnets, const Formula *formula);
