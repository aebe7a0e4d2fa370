#include "audio/schedule/following.h"

#include <math.h>

enum { REWIND_SECONDS_MAX = 2 };
// As long as any built-in sound rings on by itself.
#define USUAL_TAIL_SECONDS 0.5

typedef struct {
    ControlId id;
    double value; // as it was last handed over
    bool follows;
    ControlSource source;
} FollowedControl;

struct Follower {
    Onset onset;
    Performance *pinned; // or NULL
    // Controls follow until the event ends, or until the release does if they were asked to.
    double held_cycle, end_cycle;
    int64_t age; // in frames, of the next reading
    bool over;
    bool stale; // its last glide may have been taken back
    size_t count;
    FollowedControl controls[]; // all those that are numbers
};

static size_t count_held(const Following *following) {
    size_t count = 0;
    VEC_EACH (note, following->notes)
        count += !(*note)->over;
    return count;
}

static bool is_pitch(ControlId id) {
    return id == CONTROL_NOTE || id == CONTROL_MIDINOTE || id == CONTROL_N || id == CONTROL_FREQ ||
           id == CONTROL_SPEED;
}

static Follower *follower_new(const Event *event, Onset *onset, size_t count) {
    Follower *note = memory_zeroed(1, sizeof *note + count * sizeof *note->controls);
    note->age = GLIDE_FRAMES;
    EACH_CONTROL (id, onset->controls) {
        if (control_type(id) == CONTROL_TAKES_TEXT)
            continue;
        FollowedControl *control = &note->controls[note->count++];
        control->id = id;
        control->value = controls_number(onset->controls, id, 0);
        control->follows = controls_source(event->value, id, &control->source);
        onset->pitch_moves |= control->follows && is_pitch(id);
        if (control->follows && !control->source.live)
            note->age = 0;
    }
    note->onset = *onset;
    return note;
}

void following_add(Following *following, const Event *event, Onset *onset, int64_t rate) {
    size_t count = 0;
    bool follows = false, asked = false;
    EACH_CONTROL (id, onset->controls) {
        ControlSource source;
        count++;
        if (control_is(id, CONTROL_MOVES) && controls_source(event->value, id, &source)) {
            follows = true;
            asked |= source.asked;
        }
    }
    if (!follows || controls_go_elsewhere(onset->controls))
        return;
    double held = fmax(onset_held_seconds(onset), onset->seconds);
    double tail = asked ? control_or(onset->controls, CONTROL_RELEASE, USUAL_TAIL_SECONDS) : 0;
    if ((held + tail) * (double)rate <= GLIDE_FRAMES ||
        following->notes.count >= (size_t)16 * FOLLOWERS_MAX ||
        (following->notes.count >= FOLLOWERS_MAX && count_held(following) >= FOLLOWERS_MAX))
        return;
    onset->id = ++following->last_id;
    Follower *note = follower_new(event, onset, count);
    note->held_cycle = onset->cycle + held * onset->cps;
    note->end_cycle = onset->cycle + (held + tail) * onset->cps;
    VEC_PUSH(following->notes, note);
}

static bool has_reached(Rat time, double cycle) {
    return rat_to_double(time) >= cycle - 1e-9;
}

// A glide arrives GLIDE_FRAMES late, so a signal whose future is known is read that far ahead.
static bool read_again(Follower *note, Query *query, const TempoMap *tempo, Rat time) {
    bool changed = note->stale;
    note->stale = false;
    for (FollowedControl *control = note->controls; control < note->controls + note->count;
         control++) {
        const ControlSource *source = &control->source;
        if (!control->follows || (!source->asked && has_reached(time, note->held_cycle)))
            continue;
        Rat at = source->live
                     ? time
                     : tempo_cycle_at(tempo, note->onset.origin + note->age + GLIDE_FRAMES);
        double value;
        if (!pattern_control_at(query, source, at, &value) || value == control->value)
            continue;
        control->value = value;
        changed = true;
    }
    return changed;
}

static void follow(Follower *note, Query *query, const TempoMap *tempo, int64_t until,
                   const OnsetSink *sink) {
    for (; !note->over && note->onset.origin + note->age < until; note->age += GLIDE_FRAMES) {
        Rat time = tempo_cycle_at(tempo, note->onset.origin + note->age);
        note->over = has_reached(time, note->end_cycle) || query->budget->steps_left < 0;
        if (note->over || !read_again(note, query, tempo, time))
            continue;
        ControlSet controls;
        controls_clear(&controls);
        for (size_t i = 0; i < note->count; i++)
            controls_put(&controls, note->controls[i].id, note->controls[i].value);
        controls_add_companions(&controls, note->onset.cps);
        Onset glide = note->onset;
        glide.controls = &controls;
        glide.origin += note->age;
        glide.time.frame += note->age;
        sink->glide(sink->context, &glide);
    }
}

// For going through the notes and leaving the first `*kept`.
static void keep_if(bool wanted, Following *following, size_t *kept, Follower *note) {
    if (wanted)
        following->notes.items[(*kept)++] = note;
    else
        free(note);
}

void following_advance(Following *following, Performance *performance, const TempoMap *tempo,
                       Rat until, int64_t steps_max, const OnsetSink *sink) {
    if (following->notes.count == 0)
        return;
    int64_t frame = tempo_time_of(tempo, until).frame;
    size_t kept = 0;
    VEC_EACH (slot, following->notes) {
        Follower *note = *slot;
        if (!note->over) {
            Budget budget = {.steps_left = steps_max};
            Query query = performance_query(note->pinned ? note->pinned : performance, &budget);
            follow(note, &query, tempo, frame, sink);
        }
        keep_if(!note->over ||
                    note->onset.origin + note->age >= frame - REWIND_SECONDS_MAX * tempo->rate,
                following, &kept, note);
    }
    following->notes.count = kept;
}

void following_rewind(Following *following, int64_t frame) {
    size_t kept = 0;
    VEC_EACH (slot, following->notes) {
        Follower *note = *slot;
        int64_t age = frame - note->onset.origin;
        if (age < note->age) {
            note->age = (age + GLIDE_FRAMES - 1) / GLIDE_FRAMES * GLIDE_FRAMES;
            note->over = false;
            note->stale = true;
        }
        keep_if(age > 0, following, &kept, note);
    }
    following->notes.count = kept;
}

void following_pin(Following *following, Performance *performance) {
    VEC_EACH (note, following->notes)
        if (!(*note)->pinned)
            (*note)->pinned = performance;
}

bool following_has_pinned(const Following *following) {
    VEC_EACH (note, following->notes)
        if ((*note)->pinned)
            return true;
    return false;
}

void following_unpin(Following *following, const Performance *performance) {
    size_t kept = 0;
    VEC_EACH (note, following->notes)
        keep_if((*note)->pinned != performance, following, &kept, *note);
    following->notes.count = kept;
}

void following_clear(Following *following) {
    VEC_EACH (note, following->notes)
        free(*note);
    VEC_FREE(following->notes);
}
