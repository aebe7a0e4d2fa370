#include "audio/schedule/onset.h"
#include "views/draw/roll.h"

#include <stdio.h>

// A viewer slows to a crawl on more shapes than this.
enum { EVENTS_MAX = 100000 };
enum { ROW_HEIGHT = 18, ROWS_MAX = 24, PITCH_MAX = 140, MIDDLE_C = 60, OCTAVE = 12 };

typedef struct {
    double left, right, gain;
    double pitch; // NAN for a sound with none
    uint32_t sound;
} RollNote;

typedef struct {
    VEC(RollNote) notes;
    KeySet sounds;
    double lowest, highest;
    char style[16];
} Lane;

static double pitch_of(const ControlSet *controls) {
    return controls_have_pitch(controls)
               ? fmin(fmax(MIDDLE_C + controls_pitch(controls), 0), PITCH_MAX)
               : NAN;
}

static uint32_t row_of(Lane *lane, const ControlSet *controls) {
    Text name = {0};
    text_add(&name, controls_text(controls, CONTROL_S, "event"));
    if (controls_number(controls, CONTROL_N, 0) != 0)
        text_format(&name, ":%g", controls_number(controls, CONTROL_N, 0));
    uint32_t row = key_set_find(&lane->sounds, text_string(&name), name.count);
    if (row == NO_INDEX)
        row = lane->sounds.keys.count < ROWS_MAX
                  ? key_set_add(&lane->sounds, text_string(&name), name.count)
                  : key_set_add(&lane->sounds, "others", strlen("others"));
    VEC_FREE(name);
    return row;
}

static void add_note(Lane *lane, const Roll *roll, const Event *event) {
    ControlSet controls;
    controls_read(event->value, &controls);
    RollNote note = {roll_x(roll, event->whole.begin), roll_x(roll, event->whole.end),
                     controls_number(&controls, CONTROL_GAIN, 1), pitch_of(&controls), 0};
    if (isnan(note.pitch))
        note.sound = row_of(lane, &controls);
    lane->lowest = fmin(lane->lowest, note.pitch);
    lane->highest = fmax(lane->highest, note.pitch);
    VEC_PUSH(lane->notes, note);
}

static void gather(Lane *lane, const Roll *roll, size_t voice, size_t *total) {
    Failure *failure = &roll->figure->failure;
    for (Span rest = roll->span; !failure->failed && rat_less(rest.begin, rest.end);) {
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        Span cycle = first_cycle_of(rest);
        EventList events = performance_onsets(roll->performance, voice, cycle, &budget);
        *failure = budget.failure;
        if ((*total += events.count) > EVENTS_MAX)
            failure_set(failure, NOWHERE, "a roll shows at most %d events; ask for fewer --cycles",
                        EVENTS_MAX);
        for (size_t i = 0; !failure->failed && i < events.count; i++)
            add_note(lane, roll, &events.items[i]);
        rest.begin = cycle.end;
    }
}

static void write_note(Text *out, const Lane *lane, const RollNote *note, double y, double height) {
    double width = note->right - note->left, strength = fmin(fmax(note->gain, 0.3), 1);
    Box box = {note->left, y - height * strength / 2, note->left + fmax(width - 1.5, 0.8),
               y + height * strength / 2};
    svg_box(out, box, 2, lane->style, NULL);
    text_add(out, "\n");
}

static void add_sound_rows(const Roll *roll, const Lane *lane) {
    size_t rows = lane->sounds.keys.count;
    double top = roll_add_strip(roll, 2, (double)rows * ROW_HEIGHT).top + ROW_HEIGHT / 2.0;
    for (size_t i = 0; i < rows; i++)
        roll_write_name(roll, top + (double)i * ROW_HEIGHT, NOTE_SIZE, "end note",
                        lane->sounds.keys.items[i].bytes);
    VEC_EACH (note, lane->notes)
        if (isnan(note->pitch))
            write_note(&roll->figure->panel.body, lane, note, top + note->sound * ROW_HEIGHT,
                       ROW_HEIGHT - 4);
}

static void add_pitch_rows(const Roll *roll, const Lane *lane) {
    static const char *const NAMES[] = {"c",  "cs", "d",  "ds", "e",  "f",
                                        "fs", "g",  "gs", "a",  "as", "b"};
    Text *out = &roll->figure->panel.body;
    int lowest = (int)floor(lane->lowest), highest = (int)ceil(lane->highest);
    double row = fmin(fmax(150.0 / (highest - lowest + 1), 3), 10);
    double top =
        roll_add_strip(roll, 2, (highest - lowest) * row + ROW_HEIGHT).top + ROW_HEIGHT / 2.0;
    bool holds_a_c = highest / OCTAVE * OCTAVE >= lowest;
    for (int pitch = lowest; pitch <= highest; pitch++) {
        if (holds_a_c ? pitch % OCTAVE != 0 : pitch != lowest)
            continue;
        char name[24];
        double y = top + (highest - pitch) * row;
        snprintf(name, sizeof name, "%s%d (%d)", NAMES[pitch % OCTAVE], pitch / OCTAVE, pitch);
        roll_write_name(roll, y, NOTE_SIZE, "end note", name);
        svg_line(out, (Point){0, y}, (Point){roll->width, y}, "rule");
    }
    VEC_EACH (note, lane->notes)
        if (!isnan(note->pitch))
            write_note(out, lane, note, top + (highest - note->pitch) * row, fmax(row, 5));
}

void roll_add_voices(const Roll *roll) {
    const Piece *piece = performance_piece(roll->performance);
    Panel *panel = &roll->figure->panel;
    Arena arena = {0};
    for (size_t voice = 0, total = 0; voice < piece->voices.count; voice++) {
        Lane lane = {.lowest = INFINITY, .highest = -INFINITY};
        snprintf(lane.style, sizeof lane.style, "hue-%zu", 1 + voice % HUE_COUNT);
        gather(&lane, roll, voice, &total);
        const char *name = text_fitted(&arena, piece->voices.items[voice].name, LABEL_COLUMNS_MAX);
        svg_text(&panel->body, (Point){0, panel->bounds.bottom + 18}, NAME_SIZE,
                 arena_format(&arena, "title %s", lane.style),
                 arena_format(&arena, "%s%s", name, lane.notes.count > 0 ? "" : " (silent)"));
        panel->bounds.bottom += 28;
        panel->bounds.right = roll->width;
        if (lane.lowest <= lane.highest)
            add_pitch_rows(roll, &lane);
        if (lane.sounds.keys.count > 0)
            add_sound_rows(roll, &lane);
        VEC_FREE(lane.notes);
        key_set_free(&lane.sounds);
    }
    arena_free(&arena);
}
