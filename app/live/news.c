#include "app/live/backstage.h"

#include "live/json_text.h"
#include "system/clock.h"

#include <inttypes.h>

#define AHEAD_SECONDS 0.06
#define STATUS_SECONDS 0.25
#define INTEREST_SECONDS 2.0
// Seconds of the busiest music, and more places than any picture can show.
enum { RING_BYTES = 1 << 20, BATCH_BYTES_MAX = RING_BYTES / 4, PLACES_MAX = 2000 };

void news_read(const NewsRing *ring, uint64_t *position, Text *out) {
    uint64_t end = ring->dropped + ring->lines.count;
    if (*position > ring->dropped && *position - 1 < end)
        text_add(out, ring->lines.items + (*position - 1 - ring->dropped));
    *position = end + 1;
}

void news_free(NewsRing *ring) {
    VEC_FREE(ring->lines);
}

static void publish(LiveStage *stage) {
    NewsRing *ring = &stage->news;
    Text *batch = &stage->reporter.batch;
    pthread_mutex_lock(&stage->door);
    if (ring->lines.count > RING_BYTES) {
        size_t half = ring->lines.count / 2;
        memmove(ring->lines.items, ring->lines.items + half, (ring->lines.count -= half) + 1);
        ring->dropped += half;
    }
    text_append(&ring->lines, text_string(batch), batch->count);
    pthread_mutex_unlock(&stage->door);
    batch->count = 0;
}

typedef struct {
    LiveStage *stage;
    Position position;
    Text *out;
} Report;

static void open_line(const Report *report, const char *type, double time, double cycle) {
    text_format(report->out, "{\"type\":\"%s\",\"time\":%.4f,\"cycle\":%.6f", type, time, cycle);
}

static void add_name(const Report *report, const char *key, const char *name) {
    text_format(report->out, ",\"%s\":", key);
    write_json_string(report->out, name);
}

static void close_line(const Report *report, SourceSpan at, double seconds) {
    text_format(report->out, ",\"offset\":%" PRIu32 ",\"length\":%" PRIu32 ",\"seconds\":%.4f}\n",
                at.offset, at.length, seconds);
}

static void report_onset(void *context, const Onset *onset) {
    const Report *report = context;
    const Position *position = &report->position;
    if (report->out->count > BATCH_BYTES_MAX ||
        !faders_let_through(&report->stage->scene.faders, onset->voice_name))
        return;
    open_line(report, "event",
              position->seen_at +
                  (double)(onset->time.frame - position->now) / (double)position->tempo.rate,
              onset->cycle);
    add_name(report, "voice", onset->voice_name);
    text_format(report->out, ",\"cycles\":%.6f,\"value\":", onset->seconds * onset->cps);
    write_json_controls(report->out, onset->controls);
    close_line(report, onset->at, onset->seconds);
}

static void report_net(const Report *report, Run *run, Span span, Query *query) {
    const Net *net = run_net(run);
    const Position *position = &report->position;
    FiringList firings = run_firings(run, span, query->arena, query->budget);
    VEC_EACH (firing, firings) {
        if (rat_less(firing->span.begin, span.begin) || report->out->count > BATCH_BYTES_MAX)
            continue;
        open_line(report, "firing", position_time_of(position, firing->span.begin),
                  rat_to_double(firing->span.begin));
        add_name(report, "net", net->name);
        add_name(report, "transition", net->transitions[firing->transition].name);
        double cycles = rat_to_double(firing->span.end) - rat_to_double(firing->span.begin);
        close_line(report, net->transitions[firing->transition].at,
                   cycles / rat_to_double(position->tempo.cps));
    }
    // Starting a moment early tells a change at the span's very start from what was there before.
    Span widened = {rat_sub(span.begin, (Rat){1, 2 * TEMPO_GRID}), span.end};
    for (uint32_t p = 0; p < MIN_OF(net->place_count, PLACES_MAX); p++) {
        CountSteps steps = run_counts(run, p, widened, query->arena, query->budget);
        for (size_t i = 1; i < steps.count && report->out->count <= BATCH_BYTES_MAX; i++) {
            open_line(report, "count", position_time_of(position, steps.items[i].from),
                      rat_to_double(steps.items[i].from));
            add_name(report, "net", net->name);
            add_name(report, "place", net->places[p].name);
            text_format(report->out, ",\"count\":%" PRId64 "}\n", steps.items[i].count);
        }
    }
}

// A large net is slow to look at, so this rests after it, and then the next status must serve.
static void report_ready(const Report *report, size_t net, Rat cycle) {
    enum { REST_TIMES_WORK = 10 };
    Reporter *reporter = &report->stage->reporter;
    double started = monotonic_seconds();
    if (started < reporter->rest_until - AHEAD_SECONDS || report->out->count > BATCH_BYTES_MAX)
        return;
    open_line(report, "ready", position_time_of(&report->position, cycle), rat_to_double(cycle));
    add_name(report, "net",
             scene_edition(&report->stage->scene)->source.piece->nets.items[net]->name);
    text_add(report->out, ",\"ready\":");
    status_write_ready(report->stage, cycle, net, report->out);
    text_add(report->out, "}\n");
    reporter->rest_until =
        MAX_OF(reporter->rest_until, started) + REST_TIMES_WORK * (monotonic_seconds() - started);
}

static bool is_wanted(LiveStage *stage) {
    pthread_mutex_lock(&stage->door);
    bool wanted =
        stage->news_wanted_at > 0 && monotonic_seconds() < stage->news_wanted_at + INTEREST_SECONDS;
    pthread_mutex_unlock(&stage->door);
    return wanted;
}

static void report_until(LiveStage *stage, const Position *position, Rat cycle) {
    Sequencer *sequencer = &stage->reporter.sequencer;
    Report report = {stage, *position, &stage->reporter.batch};
    Span span = {sequencer->next, cycle};
    if (!rat_less(span.begin, span.end))
        return;
    sequencer->performance = scene_playing(&stage->scene).performance;
    sequencer->steps_max = LIVE_STEPS_MAX;
    performance_set_knobs(sequencer->performance, stage->scene.faders.knobs);
    sequencer_advance(sequencer, &position->tempo, cycle,
                      &(OnsetSink){.context = &report, .onset = report_onset});
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Query query = performance_query(sequencer->performance, &budget);
    Indices changed = {0};
    for (uint32_t n = 0; n < query.run_count; n++) {
        size_t before = report.out->count;
        report_net(&report, query.runs[n], span, &query);
        if (report.out->count > before)
            VEC_PUSH(changed, n);
    }
    VEC_EACH (net, changed)
        report_ready(&report, *net, cycle);
    VEC_FREE(changed);
    publish(stage);
}

void reporter_catch_up(LiveStage *stage, Rat cycle) {
    Position position = stage_position(stage);
    // The scheduler has the change already, so its tempo is good for these only if it has not
    // jumped.
    if (is_wanted(stage) && rat_equal(position.floor, cycle))
        report_until(stage, &position, cycle);
}

void reporter_restart(LiveStage *stage) {
    sequencer_free(&stage->reporter.sequencer);
    stage->reporter.sequencer.next = stage_position(stage).floor;
    stage->reporter.status_at = 0;
}

void reporter_tick(LiveStage *stage) {
    Reporter *reporter = &stage->reporter;
    Position position = stage_position(stage);
    Rat now = position_cycle(&position);
    if (!is_wanted(stage)) {
        // Keeping up with the nets means that an edit never has far to follow them.
        reporter->sequencer.next = rat_max(now, position.floor);
        Budget budget = {.steps_left = LIVE_STEPS_MAX};
        Query query = performance_query(scene_playing(&stage->scene).performance, &budget);
        for (size_t n = 0; n < query.run_count; n++)
            run_firings(query.runs[n], (Span){reporter->sequencer.next, reporter->sequencer.next},
                        query.arena, &budget);
        return;
    }
    if (!rat_valid(reporter->sequencer.next))
        reporter->sequencer.next = now;
    if (monotonic_seconds() > reporter->status_at + STATUS_SECONDS) {
        reporter->status_at = monotonic_seconds();
        status_write_json(stage, &reporter->batch);
        publish(stage);
    }
    Position hearing = position;
    hearing.earliest = hearing.now;
    if (!position.paused)
        report_until(stage, &position, position_earliest(&hearing, AHEAD_SECONDS));
}

void reporter_free(Reporter *reporter) {
    sequencer_free(&reporter->sequencer);
    VEC_FREE(reporter->batch);
}
