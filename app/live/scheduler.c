#include "app/live/scheduler.h"

#include "app/terminal.h"
#include "audio/sampler.h"
#include "system/clock.h"
#include "system/interrupt.h"

#include <inttypes.h>

#define TICK_SECONDS 0.004
// The scheduler can stall for this long unheard. An edit need not wait for it: it takes notes back.
#define LEAD_SECONDS 0.2
#define LOAD_AHEAD_SECONDS 2.0
// A sound that is due later than this after an act has time to load.
#define AUDITION_SECONDS 0.05
#define FADE_SECONDS 0.25
#define TELLING_SECONDS 5.0

static int64_t frames_in(const Scheduler *scheduler, double seconds) {
    return (int64_t)(seconds * (double)outputs_rate(scheduler->outputs));
}

static void voice_failed(void *context, uint32_t voice, const Failure *failure) {
    Scheduler *scheduler = context;
    const Source *source = transport_source(&scheduler->transport);
    SourceSpan at = failure->at.length ? failure->at : source->piece->voices.items[voice].at;
    if (is_first_mention(&scheduler->said, rat_text(rat_int(at.offset)).text))
        source_report(source, SEVERITY_WARNING, at, failure->message);
}

static void report_outputs(Scheduler *scheduler, const Source *source) {
    source_drain(source, outputs_diagnostics(scheduler->outputs));
}

static bool poll_outputs(Scheduler *scheduler) {
    Failure failure = {0};
    bool alive = outputs_poll(scheduler->outputs, &failure);
    report_outputs(scheduler, transport_source(&scheduler->transport));
    return alive || refuse("%s", failure.message);
}

static void load_sounds(Scheduler *scheduler, Sequencer *loading, int64_t until, bool wait) {
    const TempoMap *tempo = &scheduler->transport.tempo;
    OnsetSink loader = outputs_loader(scheduler->outputs, wait);
    if (outputs_stream(scheduler->outputs))
        sequencer_advance(loading, tempo, tempo_cycle_at(tempo, until), &loader);
}

static void follow_with_loader(Scheduler *scheduler) {
    scheduler->loading.performance = scheduler->transport.sequencer.performance;
    scheduler->loading.next = scheduler->transport.sequencer.next;
    scheduler->loading.end = scheduler->transport.sequencer.end = scheduler->end;
}

static void rejoin_after_stall(Scheduler *scheduler, int64_t earliest) {
    Transport *transport = &scheduler->transport;
    int64_t behind = outputs_now(scheduler->outputs) -
                     tempo_time_of(&transport->tempo, transport->sequencer.next).frame;
    if (behind <= 0 || !sequencer_has_more(&transport->sequencer))
        return;
    int64_t skipped = behind + earliest - outputs_now(scheduler->outputs);
    warn("fell behind, and skipped %.2f s", (double)skipped / (double)transport->tempo.rate);
    transport->sequencer.next = tempo_cycle_at(&transport->tempo, earliest);
    scheduler->clocked_until = rat_max(scheduler->clocked_until, transport->sequencer.next);
    scheduler->loading.next = rat_max(scheduler->loading.next, transport->sequencer.next);
}

static void clock_until(Scheduler *scheduler, Rat cycle) {
    const TempoMap *tempo = &scheduler->transport.tempo;
    if (!scheduler->transport.paused && rat_less(scheduler->clocked_until, cycle))
        outputs_pulse(scheduler->outputs, (Span){scheduler->clocked_until, cycle},
                      tempo_time_of(tempo, scheduler->clocked_until), tempo->cps);
    scheduler->clocked_until = rat_max(scheduler->clocked_until, cycle);
}

static void schedule(Scheduler *scheduler) {
    Transport *transport = &scheduler->transport;
    int64_t earliest = outputs_earliest(scheduler->outputs);
    if (transport->paused)
        return;
    rejoin_after_stall(scheduler, earliest);
    transport_advance(transport, tempo_cycle_at(&transport->tempo,
                                                earliest + frames_in(scheduler, LEAD_SECONDS)));
    clock_until(scheduler, transport->sequencer.next);
    Budget budget = {.steps_left = LIVE_STEPS_MAX};
    Rat ended =
        performance_ended_by(transport->sequencer.performance, transport->sequencer.next, &budget);
    if (rat_valid(ended) && !rat_less(transport->sequencer.end, ended))
        transport->sequencer.end = scheduler->loading.end = ended;
}

void scheduler_start(Scheduler *scheduler, Outputs *outputs, Edition *edition, Rat end) {
    *scheduler = (Scheduler){.outputs = outputs,
                             .end = end,
                             .clocked_until = RAT_ZERO,
                             .loading.steps_max = LIVE_STEPS_MAX};
    Transport *transport = &scheduler->transport;
    transport_open(transport, edition, outputs_rate(outputs), 0, end, &scheduler->voice_names,
                   outputs_sink(outputs));
    transport->sequencer.failed = voice_failed;
    transport->sequencer.context = scheduler;
    follow_with_loader(scheduler);
    load_sounds(scheduler, &scheduler->loading, frames_in(scheduler, LEAD_SECONDS), true);
    int64_t start = outputs_earliest(outputs) + frames_in(scheduler, TICK_SECONDS);
    transport->tempo =
        tempo_map(outputs_rate(outputs), edition->source.piece->cps, RAT_ZERO, start);
    schedule(scheduler);
    outputs_commit(outputs);
}

Position scheduler_position(const Scheduler *scheduler) {
    const Transport *transport = &scheduler->transport;
    OutputStatus status = outputs_status(scheduler->outputs);
    return (Position){transport->tempo,
                      transport->floor,
                      transport->paused,
                      monotonic_seconds(),
                      outputs_now(scheduler->outputs),
                      outputs_earliest(scheduler->outputs),
                      status.load,
                      status.notes,
                      status.late};
}

static void take_back(Scheduler *scheduler, Rat cycle, int64_t frame) {
    transport_advance(&scheduler->transport, cycle);
    outputs_retract(scheduler->outputs, frame, cycle);
    transport_take_back(&scheduler->transport, cycle, frame);
    scheduler->clocked_until = rat_min(scheduler->clocked_until, cycle);
}

// False, with nothing changed, if it is too late for the change's cycle.
static bool take(Scheduler *scheduler, Change *change, int64_t *frame) {
    Transport *transport = &scheduler->transport;
    int64_t earliest = outputs_earliest(scheduler->outputs);
    *frame = transport->paused
                 ? MAX_OF(earliest + frames_in(scheduler, TICK_SECONDS), scheduler->changed_at)
                 : tempo_time_of(&transport->tempo, change->at).frame;
    if (*frame <= earliest || rat_less(change->at, transport->floor))
        return false;
    report_outputs(scheduler, transport_source(transport));
    if (!transport->paused)
        take_back(scheduler, change->at, *frame);
    clock_until(scheduler, change->at);
    bool new_edition =
        change->next.performance && &change->next.edition->source != transport_source(transport);
    bool new_performance = change->next.performance;
    transport_take(transport, change, *frame);
    scheduler->changed_at = *frame;
    scheduler->clocked_until = transport->floor;
    if (new_performance)
        follow_with_loader(scheduler);
    if (new_edition) {
        outputs_set_folders(scheduler->outputs, &transport_source(transport)->sample_folders);
        key_set_free(&scheduler->said);
        sequencer_free(&scheduler->loading);
    }
    return true;
}

// Has the first sounds of what is not yet playing loaded. Returns whether they were there already.
static bool preview(Scheduler *scheduler, Rehearsal rehearsal, double seconds) {
    Outputs *outputs = scheduler->outputs;
    if (!outputs_stream(outputs))
        return true;
    // A small budget, since these nets have yet to catch up, and the music is waiting.
    Sequencer loading = {.performance = rehearsal.trial.performance,
                         .next = rehearsal.at,
                         .steps_max = LIVE_STEPS_MAX / 4};
    TempoMap tempo = tempo_map(outputs_rate(outputs), rehearsal.cps, rehearsal.at, 0);
    OnsetSink loader = outputs_loader(outputs, false);
    int64_t unready = outputs_unready(outputs);
    report_outputs(scheduler, transport_source(&scheduler->transport));
    outputs_set_folders(outputs, &rehearsal.trial.edition->source.sample_folders);
    sequencer_advance(&loading, &tempo, tempo_cycle_at(&tempo, frames_in(scheduler, seconds)),
                      &loader);
    report_outputs(scheduler, &rehearsal.trial.edition->source);
    outputs_set_folders(outputs, &transport_source(&scheduler->transport)->sample_folders);
    sequencer_free(&loading);
    return outputs_unready(outputs) == unready;
}

static OfferState consider(Scheduler *scheduler, Change *change, int64_t *frame) {
    Rehearsal audition = {{change->next.edition, change->audition},
                          rat_valid(change->seek_to) ? change->seek_to : change->at,
                          change->cps};
    if (change->audition && !preview(scheduler, audition, AUDITION_SECONDS))
        return OFFER_LOADING;
    return take(scheduler, change, frame) ? OFFER_TAKEN : OFFER_LATE;
}

static void tell_of_late_notes(Scheduler *scheduler, const Position *position) {
    if (position->late == scheduler->late_told ||
        position->seen_at < scheduler->late_told_at + TELLING_SECONDS)
        return;
    warn("notes that were late, and so dropped: %" PRId64, position->late - scheduler->late_told);
    scheduler->late_told = position->late;
    scheduler->late_told_at = position->seen_at;
}

// Waits a tick, or less if the stage has something, and deals with that.
static void attend_stage(Scheduler *scheduler) {
    LiveStage *stage = scheduler->stage;
    Position position = scheduler_position(scheduler);
    tell_of_late_notes(scheduler, &position);
    pthread_mutex_lock(&stage->door);
    stage->position = position;
    if (!stage->offer && !stage->preview.trial.performance)
        condition_wait(&stage->scheduler_bell, &stage->door, TICK_SECONDS);
    Change *change = stage->offer;
    Rehearsal rehearsal = stage->preview;
    stage->offer = NULL;
    stage->preview = (Rehearsal){0};
    pthread_mutex_unlock(&stage->door);
    if (rehearsal.trial.performance)
        preview(scheduler, rehearsal, LEAD_SECONDS);
    rehearsal_free(&rehearsal);
    if (!change)
        return;
    int64_t frame = 0;
    OfferState answer = consider(scheduler, change, &frame);
    schedule(scheduler);
    outputs_commit(scheduler->outputs);
    position = scheduler_position(scheduler);
    pthread_mutex_lock(&stage->door);
    stage->position = position;
    stage->offer_frame = frame;
    stage->offer_state = answer;
    pthread_cond_signal(&stage->answer_bell);
    pthread_mutex_unlock(&stage->door);
}

static bool is_over(const Scheduler *scheduler) {
    const Transport *transport = &scheduler->transport;
    return !sequencer_has_more(&transport->sequencer) && !transport->paused &&
           outputs_are_silent(scheduler->outputs) &&
           outputs_now(scheduler->outputs) >=
               tempo_time_of(&transport->tempo, transport->sequencer.end).frame;
}

static bool fade_out(Scheduler *scheduler) {
    Outputs *outputs = scheduler->outputs;
    scheduler->fade_from = outputs_earliest(outputs) + frames_in(scheduler, TICK_SECONDS);
    scheduler->fade_frames = frames_in(scheduler, FADE_SECONDS);
    outputs_sink(outputs).fade_out(outputs, scheduler->fade_from, scheduler->fade_frames);
    bool alive = true;
    while ((alive = poll_outputs(scheduler)) && !outputs_are_silent(outputs))
        sleep_seconds(TICK_SECONDS);
    return alive;
}

// What the scheduler has to say goes by way of the stage, because a terminal can block.
static void pass_on(Scheduler *scheduler, Text *said) {
    if (said->count > 0)
        stage_tell_error(scheduler->stage, said->items);
    said->count = 0;
}

bool scheduler_run(Scheduler *scheduler, LiveStage *stage) {
    Text said = {0};
    bool alive = true;
    scheduler->stage = stage;
    terminal_capture(&said);
    while (!interrupted() && !stage->quit_asked && !is_over(scheduler) &&
           (alive = poll_outputs(scheduler))) {
        attend_stage(scheduler);
        schedule(scheduler);
        if (!scheduler->transport.paused)
            load_sounds(scheduler, &scheduler->loading,
                        outputs_now(scheduler->outputs) + frames_in(scheduler, LOAD_AHEAD_SECONDS),
                        false);
        pass_on(scheduler, &said);
    }
    report_outputs(scheduler, transport_source(&scheduler->transport));
    stage_begin_closing(stage);
    if (alive && !is_over(scheduler))
        alive = fade_out(scheduler);
    pass_on(scheduler, &said);
    terminal_capture(NULL);
    VEC_FREE(said);
    return alive;
}

void scheduler_free(Scheduler *scheduler) {
    sequencer_free(&scheduler->loading);
    transport_close(&scheduler->transport);
    key_set_free(&scheduler->voice_names);
    key_set_free(&scheduler->said);
}
