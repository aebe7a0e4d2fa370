#include "analysis/choice/take.h"

#include "analysis/handover/fingerprint.h"
#include "engine/net/enabling.h"
#include "engine/piece/dependencies.h"

enum { FEED_STEPS_MAX = 20000 };

void take_open(Take *take, const Piece *piece, uint32_t net) {
    *take = (Take){.piece = *piece, .nets = NEW(Net, piece->nets.count), .net = net};
    take->piece.nets.items = NEW(Net *, piece->nets.count);
    for (size_t i = 0; i < piece->nets.count; i++) {
        take->nets[i] = *piece->nets.items[i];
        take->nets[i].piece = &take->piece;
        take->piece.nets.items[i] = &take->nets[i];
    }
    take->start = cursor_start(state_initial(&take->nets[net]));
    take->cursor = cursor_copy(&take->start);
    driver_open(&take->driver, &take->nets[net], piece->store, (Feeder){0});
}

void take_close(Take *take) {
    driver_close(&take->driver);
    cursor_free(&take->start);
    cursor_free(&take->cursor);
    performance_free(take->performance);
    free(take->piece.nets.items);
    free(take->nets);
}

void take_start(Take *take, int64_t seed) {
    const Net *net = &take->nets[take->net];
    if (net_is_fed(net)) {
        driver_close(&take->driver);
        performance_free(take->performance);
    }
    for (size_t i = 0; i < take->piece.nets.count; i++)
        take->nets[i].rules.seed = seed;
    if (net_is_fed(net)) {
        take->performance = performance_new(&take->piece);
        driver_open(&take->driver, net, take->piece.store,
                    performance_feeder(take->performance, take->net));
        take->feeds = feed_repeat(&take->driver.feed, &(Budget){.steps_left = FEED_STEPS_MAX});
    }
    cursor_assign(&take->cursor, &take->start);
    take->driver.fault.failed = false;
    take->fate = TAKE_GOES_ON;
}

static TakeFate fate_when_idle(Take *take) {
    const State *state = &take->cursor.state;
    if (marking_is_final(&state->present))
        return TAKE_ENDED;
    if (!binding_awaits_outside(&take->driver.stepper.binder, &state->present))
        return TAKE_STUCK;
    bool fed_no_more =
        take->feeds.kind == REPEAT_ENDS && !rat_less(state->now, take->feeds.lead_in);
    return !take->performance || fed_no_more ? TAKE_WAITS : TAKE_GOES_ON;
}

bool take_step(Take *take, Rat until, Budget *budget) {
    Driver *driver = &take->driver;
    if (store_is_crowded(driver->store)) {
        driver_mark(driver);
        state_mark(&take->cursor.state, driver->store);
        store_sweep(driver->store);
    }
    if (take->fate != TAKE_GOES_ON || rat_less(until, take->cursor.next) ||
        !cursor_step(&take->cursor, driver, budget))
        return false;
    if (driver->fault.failed)
        take->fate = TAKE_FAILED;
    else if (take->cursor.idle)
        take->fate = fate_when_idle(take);
    return true;
}

bool feeds_may_depend_on_seed(const Piece *piece, uint32_t net) {
    if (!net_is_fed(piece->nets.items[net]))
        return false;
    Indices heard = nets_heard_by(piece->nets.items[net]);
    bool *seen = NEW(bool, piece->nets.count), depends = false;
    while (heard.count > 0 && !depends) {
        uint32_t other = heard.items[--heard.count];
        if (seen[other])
            continue;
        seen[other] = true;
        depends = piece->nets.items[other]->rules.conflict == CONFLICT_RANDOM;
        Indices further = nets_heard_by(piece->nets.items[other]);
        VEC_APPEND(heard, further.items, further.count);
        VEC_FREE(further);
    }
    VEC_FREE(heard);
    free(seen);
    return depends;
}
