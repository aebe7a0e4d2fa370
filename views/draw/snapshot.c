#include "views/draw/snapshot.h"

#include "engine/net/track.h"
#include "live/json_text.h"
#include "views/draw/svg.h"

#include <inttypes.h>

static PlaceLook look_of_place(const Marking *marking, uint32_t place, Arena *arena) {
    enum { RUNS_SHOWN = 12 };
    PlaceLook look = {.count = marking->counts[place]};
    Text colours = {0};
    bool coloured = false;
    uint32_t runs = MIN_OF(marking_run_count(marking, place), RUNS_SHOWN + 1);
    for (uint32_t i = 0, dots = 0; i < runs; i++) {
        TokenRun run = marking_run(marking, place, i);
        bool black = value_is_black(run.colour);
        coloured |= !black;
        for (int64_t token = 0; token < run.count && dots < DOTS_MAX; token++)
            look.hues[dots++] = black ? 0 : (uint8_t)(1 + value_hash(run.colour) % HUE_COUNT);
        text_add(&colours, i > 0 ? ", " : "");
        if (run.count > 1)
            text_format(&colours, "%" PRId64 "*", run.count);
        value_write(&colours, run.colour);
    }
    look.colours = coloured ? text_fitted(arena, text_string(&colours), LABEL_COLUMNS_MAX) : "";
    VEC_FREE(colours);
    return look;
}

void write_json_colours(Text *out, const Marking *marking) {
    Arena arena = {0};
    text_add(out, "{");
    for (uint32_t p = 0, written = 0; marking->net->coloured && p < marking->net->place_count;
         p++) {
        PlaceLook look = look_of_place(marking, p, &arena);
        if (!*look.colours)
            continue;
        text_add(out, written++ > 0 ? "," : "");
        write_json_string(out, marking->net->places[p].name);
        text_add(out, ":{\"text\":");
        write_json_string(out, look.colours);
        for (int64_t i = 0; i < MIN_OF(look.count, DOTS_MAX); i++)
            text_format(out, "%s%u", i == 0 ? ",\"hues\":[" : ",", look.hues[i]);
        text_add(out, "]}");
    }
    text_add(out, "}");
    arena_free(&arena);
}

static bool is_ready(const State *state, Binder *binder, uint32_t transition) {
    Supply supply = {&state->free, &state->present, state->claimed};
    bool ready = !state->busy[transition] && binding_exists(binder, transition, supply);
    binder->budget.failure.failed = false;
    return ready;
}

void write_json_ready(Text *out, const State *state, Store *store) {
    enum { TRANSITIONS_MAX = 2000 };
    Binder binder = {.net = state->net, .store = store};
    text_add(out, "[");
    for (uint32_t t = 0; t < MIN_OF(state->net->transition_count, TRANSITIONS_MAX); t++) {
        if (!is_ready(state, &binder, t))
            continue;
        text_add(out, VEC_LAST(*out) == '[' ? "" : ",");
        write_json_string(out, state->net->transitions[t].name);
    }
    text_add(out, "]");
    binder_free(&binder);
}

// `part` says where the state's nodes are in the whole net; NULL if it is the whole.
static void record(Snapshot *snapshot, const State *state, Binder *binder, const Subnet *part) {
    for (uint32_t p = 0; p < state->net->place_count; p++)
        snapshot->places[part ? part->places[p] : p] =
            look_of_place(&state->present, p, &snapshot->arena);
    for (uint32_t t = 0; t < state->net->transition_count; t++)
        snapshot->transitions[part ? part->transitions[t] : t].ready = is_ready(state, binder, t);
    VEC_EACH (due, state->dues)
        if (due->kind == DUE_FINISH)
            snapshot->transitions[part ? part->transitions[due->index] : due->index].running = true;
}

static Snapshot snapshot_blank(const Net *net) {
    Snapshot snapshot = {0};
    snapshot.places = ARENA_NEW(&snapshot.arena, PlaceLook, net->place_count);
    snapshot.transitions = ARENA_NEW(&snapshot.arena, TransitionLook, net->transition_count);
    return snapshot;
}

Snapshot snapshot_initial(const Piece *piece, const Net *net) {
    Snapshot snapshot = snapshot_blank(net);
    State state = state_initial(net);
    Binder binder = {.net = net, .store = store_new(piece->store)};
    record(&snapshot, &state, &binder, NULL);
    store_free(binder.store);
    binder_free(&binder);
    state_free(&state);
    return snapshot;
}

static void record_part(Snapshot *snapshot, const Subnet *part, Track *track, Feeder feeder,
                        Rat time, Failure *failure) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Cursor cursor = cursor_start(state_initial(part->net));
    bool reached = track_state_before(track, time, &budget, &cursor);
    Driver driver;
    driver_open(&driver, part->net, track_store(track), feeder);
    if (reached && rat_equal(cursor.next, time))
        reached = cursor_step(&cursor, &driver, &budget);
    if (budget.failure.failed || driver.fault.failed)
        *failure = budget.failure.failed ? budget.failure : driver.fault;
    else if (!reached)
        failure_set(failure, part->net->at, "reaching that cycle passes the limit on work");
    else if (!rat_valid(cursor.next) && !cursor.idle && track_fault(track)->failed)
        *failure = *track_fault(track);
    else
        record(snapshot, &cursor.state, &driver.stepper.binder, part);
    driver_close(&driver);
    cursor_free(&cursor);
}

Snapshot snapshot_at(Performance *performance, size_t net, Rat time, Failure *failure) {
    Run *run = performance_run(performance, net);
    const Subnets *parts = run_subnets(run);
    Snapshot snapshot = snapshot_blank(run_net(run));
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    if (performance_seek(performance, time, failure))
        performance_query(performance, &budget);
    for (size_t i = 0; i < parts->count && !failure->failed; i++)
        record_part(&snapshot, &parts->items[i], run_track(run, i),
                    performance_feeder(performance, net), time, failure);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    arena_free(&snapshot->arena);
}
