#include "audio/schedule/automation.h"

#include "audio/desk/desk_cue.h"
#include "engine/pattern/control_search.h"

enum {
    // A strip takes two blocks to glide. So that a step on a beat is over when the beat comes, and
    // neither clips the drum nor lets it through, patterns are read this far ahead.
    AHEAD_FRAMES = 3 * BLOCK_FRAMES,
    // Settings are sent again this often, which tells the mixer which voices' strips are in use.
    REPEAT_FRAMES = 256 * BLOCK_FRAMES,
};

struct AutomatedBus {
    bool started; // its first change has been handed over, at `first_frame`
    int64_t first_frame;
    bool stale;   // its last change may have been taken back
    bool present; // in the piece, during this step
    DeskChange last;
    uint32_t last_key;   // by name, since an edit may renumber the voices
    ControlSet of_notes; // what its voice's notes last carried
};

// No voice's name has a space in it.
static uint32_t number_of(Automation *automation, const Piece *piece, MixTarget target,
                          uint32_t index) {
    const char other[] = {' ', (char)target, (char)index};
    const char *name = target == MIX_VOICE ? piece->voices.items[index].name : other;
    uint32_t number =
        key_set_add(&automation->names, name, name == other ? sizeof other : strlen(name));
    if (number == automation->buses.count)
        VEC_PUSH(automation->buses, (AutomatedBus){.last = {.target = target, .index = index}});
    return number;
}

// Keeps no pointer into the query.
static void add_controls(ControlSet *controls, EventList events, bool of_notes) {
    ControlSet read;
    VEC_EACH (event, events) {
        controls_read(event->value, &read);
        EACH_CONTROL (id, &read)
            if (of_notes ? control_is_only_for_desk(id) : control_is(id, CONTROL_FOR_DESK))
                controls_set(controls, id,
                             control_type(id) == CONTROL_TAKES_TEXT ? BLACK : read.values[id]);
    }
}

static Fade fade_of(const AutomationStep *step, const MixBus *bus) {
    return step->fades && bus->target == MIX_VOICE ? step->fades[bus->index] : (Fade){0};
}

static DeskChange read_bus(AutomationStep *step, const MixBus *bus, AutomatedBus *state, Rat time) {
    Query query = performance_query(step->performance, &step->budget);
    ControlSet controls;
    controls_clear(&controls);
    if (bus->reads_notes) {
        const Voice *voice = &performance_piece(step->performance)->voices.items[bus->index];
        EventList notes = pattern_at(&query, voice->pattern, time);
        // Between notes the last ones' controls hold, for the sake of their tails.
        if (notes.count > 0)
            controls_clear(&state->of_notes);
        add_controls(&state->of_notes, notes, true);
        controls_copy(&controls, &state->of_notes);
    }
    VEC_EACH (layer, bus->layers)
        add_controls(&controls, pattern_at(&query, *layer, time), false);
    DeskChange change = {.target = bus->target, .index = bus->index, .key = NO_VOICE};
    if (controls_have(&controls, CONTROL_SIDECHAIN))
        change.key = bus->key == NO_INDEX ? MISSING_VOICE : bus->key;
    if (fade_exists(fade_of(step, bus))) {
        change.only_fades = !bus->reads_notes && bus->layers.count == 0;
        controls_put(&controls, CONTROL_FADER,
                     control_value(&controls, CONTROL_FADER) *
                         fade_gain(fade_of(step, bus), rat_to_double(time)));
    }
    bus_settings_from(&change.settings, &controls);
    return change;
}

static int64_t block_from(int64_t frame) {
    return (frame + BLOCK_FRAMES - 1) / BLOCK_FRAMES * BLOCK_FRAMES;
}

static bool is_constant(const MixBus *bus) {
    bool constant = !bus->reads_notes;
    VEC_EACH (layer, bus->layers)
        constant &= pattern_is_constant(*layer);
    return constant;
}

// A bus's first change is at once, so that it comes before the first note. The rest are on blocks.
static void advance_bus(AutomationStep *step, const MixBus *bus, AutomatedBus *state,
                        uint32_t key_number) {
    int64_t first = tempo_time_of(step->tempo, step->span.begin).frame;
    int64_t until = tempo_time_of(step->tempo, step->span.end).frame;
    for (int64_t frame = state->started ? block_from(first) : first; frame < until;) {
        Rat time = tempo_cycle_at(step->tempo, frame + (state->started ? AHEAD_FRAMES : 0));
        if (rat_valid(step->end) && !rat_less(time, step->end))
            return;
        DeskChange change = read_bus(step, bus, state, time);
        if (step->budget.failure.failed)
            return;
        change.frame = frame;
        if (!state->started || state->stale || frame % REPEAT_FRAMES == 0 ||
            change.key != state->last.key || key_number != state->last_key ||
            !bus_settings_equal(&change.settings, &state->last.settings))
            step->sink->desk(step->sink->context, &change);
        state->first_frame = state->started ? state->first_frame : frame;
        state->started = true;
        state->stale = false;
        state->last = change;
        state->last_key = key_number;
        bool is_fading =
            rat_to_double(time) < fade_of(step, bus).end && fade_exists(fade_of(step, bus));
        int64_t stride = is_constant(bus) && !is_fading ? REPEAT_FRAMES : BLOCK_FRAMES;
        frame += stride - frame % stride;
    }
}

// A voice that has gone keeps its effects, or its last notes would jump out from behind a fader.
static void switch_off(AutomationStep *step, AutomatedBus *state, const char *name) {
    int64_t frame = block_from(tempo_time_of(step->tempo, step->span.begin).frame);
    DeskChange change = {frame, state->last.target, state->last.index, .key = NO_VOICE};
    if (change.target == MIX_VOICE)
        change.index = piece_find_voice(performance_piece(step->performance), name);
    if (change.index == NO_INDEX || frame >= tempo_time_of(step->tempo, step->span.end).frame)
        return;
    step->sink->desk(step->sink->context, &change);
    state->last = change;
    state->stale = false;
}

// A voice that has no effects is given a strip for its fade, while the desk has one to spare.
static void advance_fades(Automation *automation, AutomationStep *step) {
    const Piece *piece = performance_piece(step->performance);
    size_t strips = piece->buses.count;
    for (uint32_t voice = 0; voice < piece->voices.count && strips < MIXED_VOICES_MAX; voice++) {
        if (!fade_exists(step->fades[voice]))
            continue;
        uint32_t number = number_of(automation, piece, MIX_VOICE, voice);
        AutomatedBus *state = &automation->buses.items[number];
        if (state->present)
            continue;
        state->present = true;
        strips++;
        advance_bus(step, &(MixBus){.target = MIX_VOICE, .index = voice, .key = NO_INDEX}, state,
                    NO_INDEX);
    }
}

void automation_advance(Automation *automation, AutomationStep *step) {
    const Piece *piece = performance_piece(step->performance);
    if (piece->buses.count + automation->buses.count == 0 && !step->fades)
        return;
    Rat later = tempo_cycle_at(step->tempo,
                               tempo_time_of(step->tempo, step->span.end).frame + AHEAD_FRAMES);
    Rat ended = performance_ended_by(step->performance, later,
                                     &(Budget){.steps_left = step->budget.steps_left});
    if (rat_valid(ended) && (!rat_valid(step->end) || rat_less(ended, step->end)))
        step->end = ended;
    VEC_EACH (state, automation->buses)
        state->present = false;
    Budget whole = step->budget, failed = step->budget;
    VEC_EACH (bus, piece->buses) {
        uint32_t key =
            bus->key == NO_INDEX ? NO_INDEX : number_of(automation, piece, MIX_VOICE, bus->key);
        uint32_t number = number_of(automation, piece, bus->target, bus->index);
        automation->buses.items[number].present = true;
        step->budget = whole;
        advance_bus(step, bus, &automation->buses.items[number], key);
        if (step->budget.failure.failed && step->budget.failure.at.length == 0)
            step->budget.failure.at = bus->at;
        if (step->budget.failure.failed && !failed.failure.failed)
            failed = step->budget;
    }
    step->budget = whole;
    if (step->fades)
        advance_fades(automation, step);
    step->budget = failed;
    for (size_t i = 0; i < automation->buses.count; i++) {
        AutomatedBus *state = &automation->buses.items[i];
        if (!state->present && (state->stale || state->last.settings.on != 0))
            switch_off(step, state, automation->names.keys.items[i].bytes);
    }
}

void automation_check_note(const Piece *piece, const Onset *onset, Failure *failure) {
    EACH_CONTROL (id, onset->controls) {
        if (!control_is_only_for_desk(id))
            continue;
        VEC_EACH (bus, piece->buses)
            if (bus->reads_notes && bus->index == onset->voice)
                return;
        failure_set(failure, onset->at,
                    "`%s` works on a whole voice, so a net cannot emit it; put it on the `play` "
                    "line, or after `mix %s =`",
                    control_name(id), onset->voice_name);
    }
}

void automation_rewind(Automation *automation, int64_t frame) {
    VEC_EACH (state, automation->buses) {
        state->stale |= state->last.frame >= frame;
        state->started &= state->first_frame < frame;
        if (!state->started)
            controls_clear(&state->of_notes);
    }
}

void automation_free(Automation *automation) {
    key_set_free(&automation->names);
    VEC_FREE(automation->buses);
}
