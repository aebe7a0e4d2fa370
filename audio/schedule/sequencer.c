#include "audio/schedule/sequencer.h"

#include <math.h>

static bool pace_allows(VoicePace *pace, int64_t frame, int64_t rate) {
    double seconds = (double)MAX_OF(frame - pace->allowance_frame, 0) / (double)rate;
    pace->allowance = fmin(pace->allowance + seconds * ONSETS_PER_SECOND_MAX, ONSETS_AT_ONCE_MAX);
    pace->allowance_frame = frame;
    if (pace->allowance < 1)
        return false;
    pace->allowance--;
    return true;
}

static void hand_over(Sequencer *sequencer, const TempoMap *tempo, uint32_t voice,
                      const Event *event, FrameTime time, const OnsetSink *sink, Failure *failure) {
    ControlSet controls;
    controls_read(event->value, &controls);
    double nudge = control_within(&controls, CONTROL_NUDGE, 0, -ONSET_EARLY_SECONDS_MAX,
                                  ONSET_LATE_SECONDS_MAX);
    double cycle = rat_to_double(event->whole.begin),
           cps = rat_to_double(tempo_cps_at(tempo, event->whole.begin));
    Fade fade = voice < sequencer->fades.count ? sequencer->fades.items[voice] : (Fade){0};
    if (fade_has_closed(fade, cycle))
        return;
    Rat length = rat_sub(event->whole.end, event->whole.begin);
    double cycles =
        rat_valid(length) ? rat_to_double(length) : rat_to_double(event->whole.end) - cycle;
    Onset onset = {
        .controls = &controls,
        .time = frame_time_after(time, nudge * (double)tempo->rate),
        .origin = time.frame,
        .cycle = cycle,
        .cps = cps,
        .seconds = tempo_seconds(tempo, event->whole.begin, cycles),
        .faded = fade_exists(fade) ? 1 - fade_gain(fade, cycle + cycles / 2) : 0,
        .voice = voice,
        .voice_name = performance_piece(sequencer->performance)->voices.items[voice].name,
        .at = event->at,
    };
    if (sink->desk)
        automation_check_note(performance_piece(sequencer->performance), &onset, failure);
    if (sink->glide)
        following_add(&sequencer->following, event, &onset, tempo->rate);
    sink->onset(sink->context, &onset);
}

static void advance_voice(Sequencer *sequencer, const TempoMap *tempo, uint32_t voice, Span span,
                          const OnsetSink *sink) {
    VoicePace *pace = &sequencer->paces.items[voice];
    Budget budget = {.steps_left = sequencer->steps_max};
    EventList events = performance_onsets(sequencer->performance, voice, span, &budget);
    VEC_EACH (event, events) {
        FrameTime time = tempo_time_of(tempo, event->whole.begin);
        if (pace_allows(pace, time.frame, tempo->rate))
            hand_over(sequencer, tempo, voice, event, time, sink, &budget.failure);
        else
            failure_set(&budget.failure, event->at,
                        "too many notes: a voice may start %d at once and %d a second",
                        ONSETS_AT_ONCE_MAX, ONSETS_PER_SECOND_MAX);
    }
    if (budget.steps_left < 0)
        pace->resting_until = tempo_time_of(tempo, span.end).frame + tempo->rate;
    if (budget.failure.failed && sequencer->failed)
        sequencer->failed(sequencer->context, voice, &budget.failure);
}

static void advance_desk(Sequencer *sequencer, const TempoMap *tempo, Span span,
                         const OnsetSink *sink) {
    AutomationStep step = {sequencer->performance,
                           tempo,
                           span,
                           sequencer->end,
                           {.steps_left = sequencer->steps_max},
                           .sink = sink};
    step.fades = sequencer->fades.count > 0 ? sequencer->fades.items : NULL;
    automation_advance(&sequencer->automation, &step);
    if (step.budget.failure.failed && sequencer->failed)
        sequencer->failed(sequencer->context, 0, &step.budget.failure);
}

void sequencer_advance(Sequencer *sequencer, const TempoMap *tempo, Rat until,
                       const OnsetSink *sink) {
    size_t voice_count = performance_piece(sequencer->performance)->voices.count;
    while (sequencer->paces.count < voice_count)
        VEC_PUSH(sequencer->paces,
                 (VoicePace){.allowance = ONSETS_AT_ONCE_MAX, .resting_until = INT64_MIN});
    while (rat_less(sequencer->next, until) && sequencer_has_more(sequencer)) {
        Span span = {sequencer->next, rat_min(until, rat_int(rat_floor(sequencer->next) + 1))};
        if (rat_less(sequencer->end, span.end))
            span.end = sequencer->end;
        int64_t frame = tempo_time_of(tempo, span.begin).frame;
        for (uint32_t voice = 0; voice < voice_count; voice++)
            if (frame >= sequencer->paces.items[voice].resting_until)
                advance_voice(sequencer, tempo, voice, span, sink);
        if (sink->glide)
            following_advance(&sequencer->following, sequencer->performance, tempo, span.end,
                              sequencer->steps_max, sink);
        if (sink->desk && voice_count > 0)
            advance_desk(sequencer, tempo, span, sink);
        sequencer->next = span.end;
    }
}

void sequencer_rewind(Sequencer *sequencer, const TempoMap *tempo, Rat cycle) {
    sequencer->next = cycle;
    automation_rewind(&sequencer->automation, tempo_time_of(tempo, cycle).frame);
    following_rewind(&sequencer->following, tempo_time_of(tempo, cycle).frame);
}

bool sequencer_has_more(const Sequencer *sequencer) {
    return !rat_valid(sequencer->end) || rat_less(sequencer->next, sequencer->end);
}

void sequencer_restart(Sequencer *sequencer) {
    automation_rewind(&sequencer->automation, INT64_MIN);
    VEC_FREE(sequencer->paces);
    following_clear(&sequencer->following);
}

void sequencer_free(Sequencer *sequencer) {
    sequencer_restart(sequencer);
    VEC_FREE(sequencer->fades);
    automation_free(&sequencer->automation);
}
