#include "analysis/handover/knob_places.h"

#include "engine/net/knobs.h"
#include "engine/net/track.h"

#include <math.h>

static int64_t tokens_for(const Place *place, const float *knobs) {
    return lroundf(knobs[place->knob - 1] * KNOB_STEPS);
}

bool nets_hear_knobs_change(const Piece *piece, const float *before, const float *after) {
    bool turned = false;
    for (int knob = 0; knob < KNOB_COUNT; knob++)
        turned |= before[knob] != after[knob];
    if (!turned)
        return false;
    VEC_EACH (net, piece->nets)
        for (const Place *place = (*net)->places; place < (*net)->places + (*net)->place_count;
             place++)
            if (place->knob && tokens_for(place, before) != tokens_for(place, after))
                return true;
    return false;
}

// A subnet that runs from cycle 0 has had every knob at zero, and must be taken up from here.
static bool take_up(Handover *handover, size_t net, size_t subnet, SubnetPlan *plan) {
    Performance *from_top = performance_new(handover->piece);
    plan->resumed = track_opening_at(run_track(performance_run(from_top, net), subnet),
                                     handover->at, handover->store, &CATCH_UP, &plan->opening);
    performance_free(from_top);
    return plan->resumed;
}

void handover_set_knobs(Handover *handover, const float *knobs) {
    for (size_t n = 0; n < handover->piece->nets.count; n++) {
        const Net *net = handover->piece->nets.items[n];
        for (uint32_t p = 0; p < net->place_count; p++) {
            if (!net->places[p].knob)
                continue;
            SubnetIndex where = handover->nets[n].subnets.of_place[p];
            SubnetPlan *plan = &handover->nets[n].plans[where.subnet];
            State *state = &plan->opening.cursor.state;
            int64_t wanted = tokens_for(&net->places[p], knobs);
            if (wanted == (plan->resumed ? state->present.counts[where.index] : 0) ||
                (!plan->resumed && !take_up(handover, n, where.subnet, plan)))
                continue;
            state_remove_tokens(state, where.index, KNOB_STEPS);
            state_add_tokens(state, where.index, BLACK, wanted);
            state->route.count = 0;
            plan->faithful = false;
            plan->earlier = EARLIER_LOOP;
        }
    }
}
