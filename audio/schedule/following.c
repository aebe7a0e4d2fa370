#include "audio/schedule/following.h"

#include <math.h>

enum { REWIND_SECONDS_MAX = 2, FOLLOWED_MAX = 16 };

struct Follower {
    Onset onset;
    Performance *pinned; // or NULL
    ControlSet controls; // just the numbers, as they were last handed over
    struct {
        ControlId id;
        ControlSource source;
    } followed[FOLLOWED_MAX];
    size_t followed_count;
    double end_cycle;
    int64_t age; // in frames, of the next reading
    bool over;
    bool stale; // its last glide may have been taken back
};

static double end_cycle_of(const Onset *onset) {
    const ControlSet *controls = onset->controls;
    double held = control_finite(controls, CONTROL_SUSTAIN,
                                 onset->seconds * control_finite(controls, CONTROL_LEGATO, 1));
    return onset->cycle + fmax(held, onset->seconds) * onset->cps;
}

static size_t count_held(const Following *following) {
    size_t count = 0;
    VEC_EACH (note, following->notes)
        count += !note->over;
    return count;
}

void following_add(Following *following, const Event *event, Onset *onset, int64_t rate) {
    Follower note;
    note.followed_count = 0;
    EACH_CONTROL (id, onset->controls)
        if (control_is(id, CONTROL_MOVES) && note.followed_count < FOLLOWED_MAX &&
            controls_source(event->value, id, &note.followed[note.followed_count].source))
            note.followed[note.followed_count++].id = id;
    if (note.followed_count == 0 || controls_go_elsewhere(onset->controls))
        return;
    note.end_cycle = end_cycle_of(onset);
    bool too_short = (note.end_cycle - onset->cycle) / onset->cps * (double)rate <= GLIDE_FRAMES;
    if (too_short || following->notes.count >= 16 * FOLLOWERS_MAX ||
        (following->notes.count >= FOLLOWERS_MAX && count_held(following) >= FOLLOWERS_MAX))
        return;
    onset->id = ++following->last_id;
    note.onset = *onset;
    note.pinned = NULL;
    controls_copy(&note.controls, onset->controls);
    note.controls.custom_count = 0;
    EACH_CONTROL (id, onset->controls)
        if (control_type(id) == CONTROL_TAKES_TEXT)
            controls_remove(&note.controls, id);
    note.age = GLIDE_FRAMES;
    note.over = note.stale = false;
    VEC_PUSH(following->notes, note);
}

static bool read_again(Follower *note, Query *query, Rat time) {
    bool changed = note->stale;
    note->stale = false;
    for (size_t i = 0; i < note->followed_count; i++) {
        ControlId id = note->followed[i].id;
        double value;
        if (!pattern_control_at(query, &note->followed[i].source, time, &value) ||
            value == controls_number(&note->controls, id, 0))
            continue;
        controls_put(&note->controls, id, value);
        changed = true;
    }
    return changed;
}

static void follow(Follower *note, Query *query, const TempoMap *tempo, int64_t until,
                   const OnsetSink *sink) {
    for (; !note->over && note->onset.origin + note->age < until; note->age += GLIDE_FRAMES) {
        Rat time = tempo_cycle_at(tempo, note->onset.origin + note->age);
        note->over = rat_to_double(time) >= note->end_cycle - 1e-9 || query->budget->steps_left < 0;
        if (note->over || !read_again(note, query, time))
            continue;
        Onset glide = note->onset;
        glide.controls = &note->controls;
        glide.origin += note->age;
        glide.time.frame += note->age;
        sink->glide(sink->context, &glide);
    }
}

void following_advance(Following *following, Performance *performance, const TempoMap *tempo,
                       Rat until, int64_t steps_max, const OnsetSink *sink) {
    if (following->notes.count == 0)
        return;
    int64_t frame = tempo_time_of(tempo, until).frame;
    Follower *kept = following->notes.items;
    VEC_EACH (note, following->notes) {
        if (!note->over) {
            Budget budget = {.steps_left = steps_max};
            Query query = performance_query(note->pinned ? note->pinned : performance, &budget);
            follow(note, &query, tempo, frame, sink);
        }
        if (note->over && note->onset.origin + note->age < frame - REWIND_SECONDS_MAX * tempo->rate)
            continue;
        if (kept != note)
            *kept = *note;
        kept++;
    }
    following->notes.count = (size_t)(kept - following->notes.items);
}

void following_rewind(Following *following, int64_t frame) {
    size_t kept = 0;
    VEC_EACH (note, following->notes) {
        int64_t age = frame - note->onset.origin;
        if (age <= 0)
            continue;
        if (age < note->age) {
            note->age = (age + GLIDE_FRAMES - 1) / GLIDE_FRAMES * GLIDE_FRAMES;
            note->over = false;
            note->stale = true;
        }
        following->notes.items[kept++] = *note;
    }
    following->notes.count = kept;
}

void following_pin(Following *following, Performance *performance) {
    VEC_EACH (note, following->notes)
        if (!note->pinned)
            note->pinned = performance;
}

bool following_has_pinned(const Following *following) {
    VEC_EACH (note, following->notes)
        if (note->pinned)
            return true;
    return false;
}

void following_unpin(Following *following, const Performance *performance) {
    size_t kept = 0;
    VEC_EACH (note, following->notes)
        if (note->pinned != performance)
            following->notes.items[kept++] = *note;
    following->notes.count = kept;
}

void following_clear(Following *following) {
    VEC_FREE(following->notes);
}
