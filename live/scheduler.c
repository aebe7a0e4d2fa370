#include "live/scheduler.h"

#include "audio/sampler.h"
#include "dsl/messages.h"

#include <inttypes.h>

// The scheduler can stall for this long unheard. An edit need not wait for it: it takes notes back.
#define LEAD_SECONDS 0.2
#define LOAD_AHEAD_SECONDS 2.0
#define FADE_SECONDS 0.25
// A start that has to be in phase with a leader comes this late, so that it can still be moved.
#define PHASING_SECONDS 0.06
#define LATE_REPORT_SECONDS 5.0

static void enter(const Scheduler *scheduler) {
    if (scheduler->lock.mutex)
        scheduler->lock.lock(scheduler->lock.mutex);
}

static void leave(const Scheduler *scheduler) {
    if (scheduler->lock.mutex)
        scheduler->lock.unlock(scheduler->lock.mutex);
}

static int64_t frames_in(const Scheduler *scheduler, double seconds) {
    return (int64_t)(seconds * (double)outputs_rate(scheduler->outputs));
}

// The outputs' warnings point into the text whose notes they were last given.
static void collect_warnings(Scheduler *scheduler, const Source *source) {
    message_diagnostics(&scheduler->messages, source, outputs_diagnostics(scheduler->outputs));
}

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    Scheduler *scheduler = context;
    const Source *source = transport_source(&scheduler->transport);
    SourceSpan at = failure->at.length ? failure->at : source->piece->voices.items[voice].at;
    if (is_first_mention(&scheduler->said, rat_text(rat_int(at.offset)).text))
        message_at(&scheduler->messages, source, SEVERITY_WARNING, at, failure->message);
}

static void switch_source(void *context, const Source *from, const Source *to) {
    Scheduler *scheduler = context;
    collect_warnings(scheduler, from);
    outputs_set_folders(scheduler->outputs, &to->sample_folders);
}

static void load_sounds(Scheduler *scheduler, int64_t until, bool wait) {
    const TempoMap *tempo = &scheduler->transport.tempo;
    OnsetSink loader = outputs_loader(scheduler->outputs, wait);
    sequencer_advance(&scheduler->loading, tempo, tempo_cycle_at(tempo, until), &loader);
}

static void load_ahead(Scheduler *scheduler) {
    int64_t until = outputs_now(scheduler->outputs) + frames_in(scheduler, LOAD_AHEAD_SECONDS);
    if (!scheduler->transport.paused)
        load_sounds(scheduler, until, scheduler->waits_for_sounds);
}

static void follow_with_loader(Scheduler *scheduler) {
    scheduler->loading.performance = scheduler->transport.sequencer.performance;
    scheduler->loading.next = scheduler->transport.sequencer.next;
    scheduler->loading.end = scheduler->transport.sequencer.end = scheduler->transport.end;
}

static void rejoin_after_stall(Scheduler *scheduler, int64_t earliest) {
    Transport *transport = &scheduler->transport;
    int64_t reached = tempo_time_of(&transport->tempo, transport->sequencer.next).frame;
    if (reached >= outputs_now(scheduler->outputs) || !sequencer_has_more(&transport->sequencer))
        return;
    message_warning(&scheduler->messages, "fell behind, and skipped %.2f s",
                    (double)(earliest - reached) / (double)transport->tempo.rate);
    transport->sequencer.next = transport_cycle_at(transport, earliest);
    VEC_EACH (deck, transport->decks)
        deck->sequencer.next = rat_add(transport->sequencer.next, deck->offset);
    scheduler->pulsed_until = rat_max(scheduler->pulsed_until, transport->sequencer.next);
    scheduler->loading.next = rat_max(scheduler->loading.next, transport->sequencer.next);
}

// Tells whoever follows our tempo, as by MIDI clock, of the cycles up to this one.
static void pulse_until(Scheduler *scheduler, Rat cycle) {
    const TempoMap *tempo = &scheduler->transport.tempo;
    for (Span span = {.end = scheduler->pulsed_until};
         !scheduler->transport.paused && rat_less(span.end, cycle);) {
        span = (Span){span.end,
                      tempo_is_steady(tempo) ? cycle : rat_min(cycle, tempo_next_step(span.end))};
        outputs_pulse(scheduler->outputs, span, tempo_time_of(tempo, span.begin),
                      tempo_cps_at(tempo, span.begin));
    }
    scheduler->pulsed_until = rat_max(scheduler->pulsed_until, cycle);
}

static void schedule(Scheduler *scheduler) {
    Transport *transport = &scheduler->transport;
    int64_t earliest = outputs_earliest(scheduler->outputs);
    if (transport->paused)
        return;
    rejoin_after_stall(scheduler, earliest);
    transport_advance(transport,
                      transport_cycle_at(transport, earliest + frames_in(scheduler, LEAD_SECONDS)));
    pulse_until(scheduler, transport->sequencer.next);
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Rat ended =
        performance_ended_by(transport->sequencer.performance, transport->sequencer.next, &budget);
    bool waits = scheduler->waits_at_end && scheduler->is_attended;
    if (!waits && rat_valid(ended) && !rat_less(transport->sequencer.end, ended))
        transport->sequencer.end = scheduler->loading.end = ended;
    if (waits && rat_valid(ended) && !scheduler->has_said_end)
        text_format(&scheduler->news,
                    "cycle %.6g: the song has ended; waiting for an edit, a poke or `quit`\n",
                    rat_to_double(ended));
    scheduler->has_said_end = waits && rat_valid(ended);
}

// The first frame that is safe even if the next tick is the one that acts on it.
static int64_t soon(const Scheduler *scheduler) {
    return outputs_earliest(scheduler->outputs) + frames_in(scheduler, SCHEDULER_TICK_SECONDS);
}

void scheduler_open(Scheduler *scheduler, Outputs *outputs, Version *version, Rat end,
                    HostLock lock) {
    *scheduler = (Scheduler){.outputs = outputs,
                             .lock = lock,
                             .pulsed_until = RAT_ZERO,
                             .loading.steps_max = LIVE_STEPS_MAX};
    Transport *transport = &scheduler->transport;
    transport_open(transport, version, outputs_rate(outputs), 0, end, &scheduler->voice_names,
                   outputs_sink(outputs));
    transport->sequencer.failed = voice_failed;
    transport->sequencer.context = scheduler;
    transport->switch_source = switch_source;
    follow_with_loader(scheduler);
    load_sounds(scheduler, frames_in(scheduler, LEAD_SECONDS), true);
    // The outputs must have seen any note that `nudge` brings to before the start.
    load_sounds(scheduler, frames_in(scheduler, ONSET_EARLY_SECONDS_MAX),
                scheduler->waits_for_sounds);
    transport->tempo.anchor.frame = soon(scheduler);
    transport->paused = outputs_leader(outputs);
    schedule(scheduler);
    outputs_commit(outputs);
}

void scheduler_close(Scheduler *scheduler) {
    sequencer_free(&scheduler->loading);
    transport_close(&scheduler->transport);
    key_set_free(&scheduler->voice_names);
    key_set_free(&scheduler->said);
    VEC_FREE(scheduler->messages);
    VEC_FREE(scheduler->news);
}

static void report_late_notes(Scheduler *scheduler) {
    int64_t late = outputs_status(scheduler->outputs).late, now = outputs_now(scheduler->outputs);
    if (late == scheduler->late_told || now < scheduler->late_quiet_until)
        return;
    message_warning(&scheduler->messages, "notes that were late, and so dropped: %" PRId64,
                    late - scheduler->late_told);
    scheduler->late_told = late;
    scheduler->late_quiet_until = now + frames_in(scheduler, LATE_REPORT_SECONDS);
}

static bool is_over(const Scheduler *scheduler) {
    const Transport *transport = &scheduler->transport;
    bool has_ended = !sequencer_has_more(&transport->sequencer) && !transport->paused &&
                     outputs_now(scheduler->outputs) >=
                         tempo_time_of(&transport->tempo, transport->sequencer.end).frame;
    return (has_ended || scheduler->phase == PLAY_FADING) && outputs_are_silent(scheduler->outputs);
}

PlayPhase scheduler_tick(Scheduler *scheduler) {
    enter(scheduler);
    if (scheduler->phase == PLAY_RUNNING && scheduler->waits_for_sounds)
        load_ahead(scheduler);
    if (scheduler->phase < PLAY_OVER)
        outputs_poll(scheduler->outputs);
    if (scheduler->phase == PLAY_RUNNING) {
        report_late_notes(scheduler);
        schedule(scheduler);
        if (!scheduler->waits_for_sounds)
            load_ahead(scheduler);
    }
    if (scheduler->phase < PLAY_OVER && is_over(scheduler))
        scheduler->phase = PLAY_OVER;
    PlayPhase phase = scheduler->phase;
    leave(scheduler);
    return phase;
}

void scheduler_attend(Scheduler *scheduler) {
    Sequencer *sequencer = &scheduler->transport.sequencer;
    enter(scheduler);
    // The song may have ended already, and its last notes be dying away.
    if (scheduler->waits_at_end && !scheduler->is_attended && rat_valid(sequencer->end) &&
        !rat_equal(sequencer->end, scheduler->transport.end)) {
        Rat now = transport_cycle_at(&scheduler->transport, outputs_earliest(scheduler->outputs));
        sequencer->next = rat_max(sequencer->next, now);
        follow_with_loader(scheduler);
    }
    scheduler->is_attended = true;
    leave(scheduler);
}

Offsets scheduler_offsets(Scheduler *scheduler) {
    enter(scheduler);
    Offsets offsets = *outputs_offsets(scheduler->outputs);
    leave(scheduler);
    return offsets;
}

void scheduler_set_offsets(Scheduler *scheduler, Offsets offsets) {
    enter(scheduler);
    *outputs_offsets(scheduler->outputs) = offsets;
    leave(scheduler);
}

// Taking back goes by frames, which cannot tell the notes on either side of a nudge forward apart.
static int64_t first_changeable(const Scheduler *scheduler) {
    int64_t earliest = outputs_earliest(scheduler->outputs);
    return MAX_OF(earliest, scheduler->overlap_until);
}

void scheduler_stop(Scheduler *scheduler) {
    enter(scheduler);
    if (scheduler->phase == PLAY_RUNNING) {
        OnsetSink sink = outputs_sink(scheduler->outputs);
        scheduler->phase = PLAY_FADING;
        scheduler->fade_from = soon(scheduler);
        scheduler->fade_frames = frames_in(scheduler, FADE_SECONDS);
        sink.fade_out(sink.context, scheduler->fade_from, scheduler->fade_frames);
    }
    leave(scheduler);
}

Text scheduler_take_messages(Scheduler *scheduler, Text *news) {
    enter(scheduler);
    text_add(news, text_string(&scheduler->news));
    scheduler->news.count = 0;
    collect_warnings(scheduler, transport_source(&scheduler->transport));
    Text messages = scheduler->messages;
    scheduler->messages = (Text){0};
    leave(scheduler);
    return messages;
}

PlayPosition scheduler_position(Scheduler *scheduler) {
    const Transport *transport = &scheduler->transport;
    enter(scheduler);
    PlayPosition position = {tempo_near(&transport->tempo, outputs_earliest(scheduler->outputs)),
                             transport->floor,
                             transport->paused,
                             outputs_now(scheduler->outputs),
                             first_changeable(scheduler),
                             outputs_status(scheduler->outputs),
                             scheduler->fade_from,
                             scheduler->fade_frames,
                             tempo_cycle_at(&transport->tempo, outputs_now(scheduler->outputs))};
    leave(scheduler);
    return position;
}

Rat position_cycle(const PlayPosition *position) {
    return position->paused ? position->floor : rat_max(RAT_ZERO, position->heard);
}

Rat position_earliest(const PlayPosition *position, double margin) {
    int64_t frame = position->earliest + 1 + (int64_t)(margin * (double)position->tempo.rate);
    return position->paused ? position->floor
                            : rat_max(position->floor, tempo_cycle_at(&position->tempo, frame));
}

bool scheduler_preload(Scheduler *scheduler, const Trial *trial, double seconds) {
    Outputs *outputs = scheduler->outputs;
    // A small budget, since these nets have yet to catch up, and the music is waiting.
    Sequencer loading = {
        .performance = trial->performance, .next = trial->at, .steps_max = LIVE_STEPS_MAX / 4};
    enter(scheduler);
    const Source *playing = transport_source(&scheduler->transport);
    TempoMap tempo = tempo_map(outputs_rate(outputs), trial->cps, trial->at, 0);
    OnsetSink loader = outputs_loader(outputs, false);
    int64_t unready = outputs_unready(outputs);
    collect_warnings(scheduler, playing);
    outputs_set_folders(outputs, &trial->version->source.sample_folders);
    sequencer_advance(&loading, &tempo, tempo_cycle_at(&tempo, frames_in(scheduler, seconds)),
                      &loader);
    collect_warnings(scheduler, &trial->version->source);
    outputs_set_folders(outputs, &playing->sample_folders);
    bool ready = outputs_unready(outputs) == unready;
    leave(scheduler);
    sequencer_free(&loading);
    return ready;
}

static void take(Scheduler *scheduler, TransportChange *change, int64_t frame) {
    Transport *transport = &scheduler->transport;
    if (!transport->paused) {
        transport_advance(transport, change->at);
        outputs_retract(scheduler->outputs, frame, change->at);
        transport_take_back(transport, change->at, frame);
        scheduler->pulsed_until = rat_min(scheduler->pulsed_until, change->at);
    }
    pulse_until(scheduler, change->at);
    collect_warnings(scheduler, transport_source(transport));
    bool new_performance = change->next.performance,
         new_version =
             new_performance && &change->next.version->source != transport_source(transport);
    transport_take(transport, change, frame);
    scheduler->changed_at = frame;
    if (change->nudge < 0)
        scheduler->overlap_until = frame;
    scheduler->pulsed_until = transport->floor;
    if (new_performance)
        follow_with_loader(scheduler);
    if (new_version) {
        outputs_set_folders(scheduler->outputs, &transport_source(transport)->sample_folders);
        key_set_free(&scheduler->said);
        sequencer_free(&scheduler->loading);
    }
    schedule(scheduler);
    outputs_commit(scheduler->outputs);
}

OfferAnswer scheduler_offer(Scheduler *scheduler, TransportChange *change, int64_t *frame) {
    const Transport *transport = &scheduler->transport;
    enter(scheduler);
    const Leader *leader = outputs_leader(scheduler->outputs);
    int64_t next = MAX_OF(soon(scheduler), scheduler->overlap_until + 1);
    if (leader && leader->backend->starts_in_phase && !change->paused)
        next += frames_in(scheduler, PHASING_SECONDS);
    tempo_read(&transport->tempo, transport->sequencer.performance,
               (Span){transport->sequencer.next, change->at});
    *frame = transport->paused ? MAX_OF(next, scheduler->changed_at)
                               : tempo_time_of(&transport->tempo, change->at).frame;
    int64_t forward = change->nudge < 0 ? frames_in(scheduler, -change->nudge) + 1 : 0;
    bool late = *frame - forward <= outputs_earliest(scheduler->outputs) ||
                *frame <= scheduler->overlap_until || rat_less(change->at, transport->floor);
    OfferAnswer answer = scheduler->phase != PLAY_RUNNING ? OFFER_REFUSED
                         : late                           ? OFFER_LATE
                                                          : OFFER_TAKEN;
    if (answer == OFFER_TAKEN)
        take(scheduler, change, *frame);
    leave(scheduler);
    return answer;
}
