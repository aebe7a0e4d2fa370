#include "views/live/event_stream.h"

#include "live/json_text.h"
#include "views/live/status.h"

#include <inttypes.h>

#define AHEAD_SECONDS 0.06
#define STATUS_SECONDS 0.25
#define INTEREST_SECONDS 2.0
// Seconds of the busiest music, and more places than any picture can show.
enum { KEPT_BYTES = 1 << 20, BATCH_BYTES_MAX = KEPT_BYTES / 4, PLACES_MAX = 2000 };

void event_stream_read(EventStream *stream, uint64_t *position, Text *out) {
    uint64_t end = stream->dropped + stream->lines.count;
    stream->read_at = session_seconds(stream->session);
    if (*position > stream->dropped && *position - 1 < end)
        text_add(out, stream->lines.items + (*position - 1 - stream->dropped));
    *position = end + 1;
}

// The lines that are made at one time.
typedef struct {
    EventStream *stream;
    PlayPosition position;
    double seconds; // when that was true
    Text *out;
    size_t start; // in `out`
    StepTrail *trail;
} EventBatch;

static EventBatch batch_begin(EventStream *stream) {
    Text *lines = &stream->lines;
    if (lines->count > KEPT_BYTES) {
        size_t half = lines->count / 2;
        memmove(lines->items, lines->items + half, (lines->count -= half) + 1);
        stream->dropped += half;
    }
    PlayPosition position = scheduler_position(stream->session->scheduler);
    return (EventBatch){stream, position, session_seconds(stream->session), lines,
                        .start = lines->count};
}

static bool is_full(const EventBatch *batch) {
    return batch->out->count - batch->start > BATCH_BYTES_MAX;
}

static double time_of_frame(const EventBatch *batch, int64_t frame) {
    return batch->seconds +
           (double)(frame - batch->position.now) / (double)batch->position.tempo.rate;
}

static double time_of_cycle(const EventBatch *batch, Rat cycle) {
    return time_of_frame(batch, tempo_time_of(&batch->position.tempo, cycle).frame);
}

static void open_line(const EventBatch *batch, const char *type, double time, double cycle) {
    text_format(batch->out, "{\"type\":\"%s\",\"time\":%.4f,\"cycle\":%.6f", type, time, cycle);
}

static void add_name(const EventBatch *batch, const char *key, const char *name) {
    text_format(batch->out, ",\"%s\":", key);
    write_json_string(batch->out, name);
}

static SourceSpan shown_span(const EventBatch *batch, SourceSpan at) {
    return span_in_own_text(&set_state_version(&batch->stream->session->state)->source.used, at);
}

static void close_line(const EventBatch *batch, SourceSpan at, double seconds) {
    at = shown_span(batch, at);
    text_format(batch->out, ",\"offset\":%" PRIu32 ",\"length\":%" PRIu32 ",\"seconds\":%.4f}\n",
                at.offset, at.length, seconds);
}

static void report_onset(void *context, const Onset *onset) {
    const EventBatch *batch = context;
    if (is_full(batch) ||
        !voice_is_audible(&batch->stream->session->state.settings, onset->voice_name))
        return;
    open_line(batch, "event", time_of_frame(batch, onset->time.frame), onset->cycle);
    add_name(batch, "voice", onset->voice_name);
    text_format(batch->out, ",\"cycles\":%.6f,\"value\":", onset->seconds * onset->cps);
    write_json_controls(batch->out, onset->controls);
    EventSteps steps = step_trail_read(batch->trail, onset->at);
    text_add(batch->out, ",\"arguments\":[");
    VEC_EACH (step, steps) {
        SourceSpan at = shown_span(batch, *step);
        text_format(batch->out, "%s[%" PRIu32 ",%" PRIu32 "]", step == steps.items ? "" : ",",
                    at.offset, at.length);
    }
    text_add(batch->out, "]");
    close_line(batch, steps.own, onset->seconds);
}

static void report_net(const EventBatch *batch, Run *run, Span span, Query *query) {
    const Net *net = run_net(run);
    const PlayPosition *position = &batch->position;
    FiringList firings = run_firings(run, span, query->arena, query->budget);
    VEC_EACH (firing, firings) {
        if (rat_less(firing->span.begin, span.begin) || is_full(batch))
            continue;
        open_line(batch, "firing", time_of_cycle(batch, firing->span.begin),
                  rat_to_double(firing->span.begin));
        add_name(batch, "net", net->name);
        add_name(batch, "transition", net->transitions[firing->transition].name);
        double cycles = rat_to_double(firing->span.end) - rat_to_double(firing->span.begin);
        close_line(batch, net->transitions[firing->transition].at,
                   cycles / rat_to_double(position->tempo.cps));
    }
    // Starting a moment early tells a change at the span's very start from what was there before.
    Span widened = {rat_sub(span.begin, (Rat){1, 2 * TEMPO_GRID}), span.end};
    for (uint32_t p = 0; p < MIN_OF(net->place_count, PLACES_MAX); p++) {
        CountSteps steps = run_counts(run, p, widened, query->arena, query->budget);
        for (size_t i = 1; i < steps.count && !is_full(batch); i++) {
            open_line(batch, "count", time_of_cycle(batch, steps.items[i].from),
                      rat_to_double(steps.items[i].from));
            add_name(batch, "net", net->name);
            add_name(batch, "place", net->places[p].name);
            text_format(batch->out, ",\"count\":%" PRId64 "}\n", steps.items[i].count);
        }
    }
}

// A large net is slow to look at, so this rests after it, and then the next status must serve.
static void report_ready(const EventBatch *batch, size_t net, Rat cycle) {
    enum { REST_TIMES_WORK = 10 };
    EventStream *stream = batch->stream;
    const Session *session = stream->session;
    double started = session_seconds(session);
    if (started < stream->rest_until - AHEAD_SECONDS || is_full(batch))
        return;
    open_line(batch, "ready", time_of_cycle(batch, cycle), rat_to_double(cycle));
    add_name(batch, "net", set_state_version(&session->state)->source.piece->nets.items[net]->name);
    text_add(batch->out, ",\"ready\":");
    status_write_ready(session, cycle, net, batch->out);
    text_add(batch->out, "}\n");
    stream->rest_until = MAX_OF(stream->rest_until, started) +
                         REST_TIMES_WORK * (session_seconds(session) - started);
}

static bool is_wanted(const EventStream *stream) {
    return stream->read_at > 0 &&
           session_seconds(stream->session) < stream->read_at + INTEREST_SECONDS;
}

static void report_until(EventBatch *batch, Rat cycle) {
    Sequencer *sequencer = &batch->stream->sequencer;
    const SetState *state = &batch->stream->session->state;
    Span span = {sequencer->next, cycle};
    if (!rat_less(span.begin, span.end))
        return;
    sequencer->performance = set_state_playing(state).performance;
    sequencer->steps_max = LIVE_STEPS_MAX;
    performance_set_knobs(sequencer->performance, state->settings.knobs);
    StepTrail trail = {0};
    performance_set_trail(sequencer->performance, batch->trail = &trail);
    sequencer_advance(sequencer, &batch->position.tempo, cycle,
                      &(OnsetSink){.context = batch, .onset = report_onset});
    performance_set_trail(sequencer->performance, batch->trail = NULL);
    VEC_FREE(trail.links);
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Query query = performance_query(sequencer->performance, &budget);
    Indices changed = {0};
    for (uint32_t n = 0; n < query.run_count; n++) {
        size_t before = batch->out->count;
        report_net(batch, query.runs[n], span, &query);
        if (batch->out->count > before)
            VEC_PUSH(changed, n);
    }
    VEC_EACH (net, changed)
        report_ready(batch, *net, cycle);
    VEC_FREE(changed);
}

void event_stream_catch_up(EventStream *stream, Rat cycle) {
    EventBatch batch = batch_begin(stream);
    // The scheduler has the change already, so its tempo is good for these only if it has not
    // jumped.
    if (is_wanted(stream) && rat_equal(batch.position.floor, cycle))
        report_until(&batch, cycle);
}

void event_stream_restart(EventStream *stream) {
    sequencer_free(&stream->sequencer);
    stream->sequencer.next = scheduler_position(stream->session->scheduler).floor;
    stream->status_at = 0;
}

void event_stream_tick(EventStream *stream) {
    EventBatch batch = batch_begin(stream);
    if (!is_wanted(stream) || !rat_valid(stream->sequencer.next))
        stream->sequencer.next = rat_max(position_cycle(&batch.position), batch.position.floor);
    if (!is_wanted(stream))
        return;
    if (batch.seconds > stream->status_at + STATUS_SECONDS) {
        stream->status_at = batch.seconds;
        status_write_json(stream->session, batch.out);
        batch.start = batch.out->count;
    }
    PlayPosition hearing = batch.position;
    hearing.earliest = hearing.now;
    if (!hearing.paused)
        report_until(&batch, position_earliest(&hearing, AHEAD_SECONDS));
}

void event_stream_free(EventStream *stream) {
    sequencer_free(&stream->sequencer);
    VEC_FREE(stream->lines);
}
