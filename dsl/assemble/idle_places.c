// Warns of gates and signals that never change, and of feeds that go nowhere.
#include "dsl/assemble/draft.h"
#include "engine/piece/performance.h"

// For all the runs of a piece together: a few milliseconds, as every save of a live piece pays it.
enum { LISTENING_STEPS = 100000 };

enum { MAY_RISE = 1, MAY_FALL = 2, ON_AN_ARC = 4 };

// For each place; the caller frees it.
static uint8_t *find_movements(const Net *net) {
    uint8_t *moves = NEW(uint8_t, net->place_count);
    int64_t *change = NEW(int64_t, net->place_count);
    for (uint32_t i = 0; i < net->transition_count; i++) {
        const Transition *transition = &net->transitions[i];
        const Arc *end = transition->arcs + transition->first_arc[ARC_KINDS];
        ARCS_EACH (arc, transition, ARC_INPUT)
            change[arc->place] -= arc->weight;
        ARCS_EACH (arc, transition, ARC_OUTPUT)
            change[arc->place] += arc->weight;
        for (const Arc *arc = transition->arcs; arc < end; arc++) {
            moves[arc->place] |= ON_AN_ARC | (change[arc->place] > 0 ? MAY_RISE : 0) |
                                 (change[arc->place] < 0 || arc->kind == ARC_RESET ? MAY_FALL : 0);
            change[arc->place] = 0;
        }
    }
    for (uint32_t i = 0; i < net->place_count; i++)
        if (place_is_open(&net->places[i]))
            moves[i] |= net->places[i].input ? MAY_RISE | MAY_FALL : MAY_RISE;
    free(change);
    return moves;
}

typedef struct {
    Loader *loader;
    VEC(PlaceReading) readings;
    bool has_inputs;          // then a fed net may hear what a performer does
    Performance *performance; // made when the first run is wanted
    Budget budget;
} IdleCheck;

static const char *reason_in_shape(const Place *place, int64_t threshold, uint8_t moves) {
    bool open = place->initial_count >= threshold;
    return !(moves & (MAY_RISE | MAY_FALL)) ? "no transition changes the count of"
           : threshold == 0                 ? NULL
           : threshold > place->capacity    ? "that many cannot fit into"
           : open && !(moves & MAY_FALL)    ? "nothing takes tokens from"
           : !open && !(moves & MAY_RISE)   ? "nothing adds tokens to"
                                            : NULL;
}

// False unless the whole run is known, and then the least and the most that the place holds in it.
static bool find_extremes(IdleCheck *watch, const PlaceReading *reading, int64_t *least,
                          int64_t *most) {
    if (watch->budget.steps_left <= 0)
        return false;
    if (!watch->performance)
        watch->performance = performance_new(watch->loader->piece);
    // Half, so that one net that never repeats leaves something for the others.
    Budget own = {.steps_left = watch->budget.steps_left / 2};
    watch->budget.steps_left -= own.steps_left + 1;
    Query query = performance_query(watch->performance, &own);
    Run *run = query.runs[reading->net];
    Repeat repeat = run_count_repeat(run, reading->place, &own);
    Rat end = rat_add(rat_add(repeat.lead_in, repeat.period), RAT_ONE);
    CountSteps counts = {0};
    if (repeat.kind != REPEAT_UNKNOWN && rat_valid(end))
        counts = run_counts(run, reading->place, (Span){RAT_ZERO, end}, query.arena, &own);
    VEC_EACH (step, counts) {
        *least = MIN_OF(*least, step->count);
        *most = MAX_OF(*most, step->count);
    }
    watch->budget.steps_left += MAX_OF(own.steps_left, 0);
    return counts.count > 0 && own.steps_left >= 0 && !own.failure.failed;
}

static void warn_if_constant_in_run(IdleCheck *watch, const PlaceReading *reading,
                                    const char *name) {
    int64_t least = INT64_MAX, most = 0, threshold = reading->threshold;
    if (!find_extremes(watch, reading, &least, &most))
        return;
    if (threshold == 0 && least == most)
        load_warning(watch->loader, reading->at,
                     "this signal never changes: the count of '%s' is %lld all through the run",
                     name, (long long)least);
    else if (threshold > 0 && (least >= threshold || most < threshold))
        load_warning(watch->loader, reading->at,
                     "this gate never changes: it is %s all through the run, in which the count of "
                     "'%s' is never %s %lld%s",
                     most < threshold ? "shut" : "open", name, most < threshold ? "above" : "below",
                     (long long)(most < threshold ? most : least),
                     most < threshold ? "; `petrichor timeline` shows where the tokens go" : "");
}

static bool has_place(const Net *net, bool fed_too) {
    for (uint32_t i = 0; net && i < net->place_count; i++)
        if (fed_too ? place_is_open(&net->places[i]) : net->places[i].input)
            return true;
    return false;
}

static void warn_of_places(IdleCheck *watch, const Section *section) {
    const Net *net = section->net;
    uint8_t *moves = find_movements(net);
    bool may_be_poked = watch->has_inputs && has_place(net, true);
    VEC_EACH (reading, watch->readings) {
        if (reading->net != section->index)
            continue;
        const Place *place = &net->places[reading->place];
        const char *reason = reason_in_shape(place, reading->threshold, moves[reading->place]);
        if (reason)
            load_warning(watch->loader, reading->at, "this %s never changes, as %s '%s'",
                         reading->threshold > 0 ? "gate" : "signal", reason, place->name);
        else if (!may_be_poked)
            warn_if_constant_in_run(watch, reading, place->name);
        moves[reading->place] |= ON_AN_ARC;
    }
    VEC_EACH (each, section->postponed)
        if (each->place != NO_INDEX && !(moves[each->place] & ON_AN_ARC) &&
            net->transition_count > 0)
            load_warning(watch->loader, each->statement->name.at,
                         "no arc uses '%s', so what is fed to it goes nowhere; check its spelling",
                         net->places[each->place].name);
    free(moves);
}

static void note_reading(void *context, PlaceReading reading) {
    VEC_PUSH(((IdleCheck *)context)->readings, reading);
}

void warn_of_idle_places(Loader *loader) {
    IdleCheck watch = {.loader = loader, .budget.steps_left = LISTENING_STEPS};
    VEC_EACH (voice, loader->piece->voices)
        pattern_each_reading(voice->pattern, note_reading, &watch);
    VEC_EACH (bus, loader->piece->buses)
        VEC_EACH (layer, bus->layers)
            pattern_each_reading(*layer, note_reading, &watch);
    VEC_EACH (section, loader->sections) {
        watch.has_inputs |= has_place(section->net, false);
        VEC_EACH (each, section->postponed)
            if (each->place != NO_INDEX)
                pattern_each_reading(section->net->places[each->place].feed, note_reading, &watch);
    }
    VEC_EACH (section, loader->sections)
        if (section->net)
            warn_of_places(&watch, section);
    performance_free(watch.performance);
    VEC_FREE(watch.readings);
}
