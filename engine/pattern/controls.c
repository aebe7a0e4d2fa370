#include "engine/pattern/control_list.h"

#include <assert.h>
#include <math.h>

// The words that the table's rows use.
#define ANY HUGE_VAL
#define WHOLE INT32_MAX
enum {
    SAMPLER = CONTROL_FOR_SAMPLER,
    DIRT = CONTROL_FOR_DIRT,
    MIDI = CONTROL_FOR_MIDI,
    DESK = CONTROL_FOR_DESK,
    MOVES = CONTROL_MOVES,
    FOLLOWS = CONTROL_FOLLOWS
};

#define FIRST(name, ...) name
#define NAME(...) FIRST(__VA_ARGS__, 0)
#define CONTROL(id, names, type, usual, least, most, traits, ...)                                  \
    {NAME names, CONTROL_TAKES_##type, traits, usual, least, most},
const ControlInfo control_table[CONTROL_COUNT] = {
#include "engine/pattern/control_table.h"
};

ControlFields control_fields(ControlId id) {
    static const ControlFields fields[CONTROL_COUNT] = {
        [CONTROL_S] = {3, {CONTROL_S, CONTROL_N, CONTROL_GAIN}},
        [CONTROL_ADSR] = {4,
                          {CONTROL_ATTACK, CONTROL_DECAY, CONTROL_SUSTAINLEVEL, CONTROL_RELEASE}},
        [CONTROL_CUTOFF] = {3, {CONTROL_CUTOFF, CONTROL_RESONANCE, CONTROL_LPENV}},
        [CONTROL_HCUTOFF] = {3, {CONTROL_HCUTOFF, CONTROL_HRESONANCE, CONTROL_HPENV}},
        [CONTROL_BANDF] = {3, {CONTROL_BANDF, CONTROL_BANDQ, CONTROL_BPENV}},
        [CONTROL_VIB] = {2, {CONTROL_VIB, CONTROL_VIBMOD}},
        [CONTROL_VIBMOD] = {2, {CONTROL_VIBMOD, CONTROL_VIB}},
        [CONTROL_FM] = {2, {CONTROL_FM, CONTROL_FMH}},
        [CONTROL_FMH] = {2, {CONTROL_FMH, CONTROL_FM}},
        [CONTROL_PW] = {3, {CONTROL_PW, CONTROL_PWRATE, CONTROL_PWSWEEP}},
        [CONTROL_COMPRESSOR] = {5,
                                {CONTROL_COMPRESSOR, CONTROL_COMPRESSORRATIO,
                                 CONTROL_COMPRESSORKNEE, CONTROL_COMPRESSORATTACK,
                                 CONTROL_COMPRESSORRELEASE}},
        [CONTROL_DISTORT] = {2, {CONTROL_DISTORT, CONTROL_DISTORTVOL}},
    };
    return fields[id];
}

const char *const *control_words(ControlId id) {
    // Strudel also takes a filter's kind by its index in this list.
    static const char *const filters[] = {"12db", "ladder", "24db", "0", "1", "2", NULL};
    static const char *const shapes[] = {"exp", "lin", NULL};
    return id == CONTROL_FTYPE ? filters : id == CONTROL_FMENV ? shapes : NULL;
}

void controls_clear(ControlSet *set) {
    memset(set->present, 0, sizeof set->present);
    set->custom_count = 0;
}

void controls_copy(ControlSet *set, const ControlSet *from) {
    memcpy(set->present, from->present, sizeof set->present);
    EACH_CONTROL (id, from)
        set->values[id] = from->values[id];
    set->custom_count = from->custom_count;
    memcpy(set->custom, from->custom, from->custom_count * sizeof *set->custom);
}

typedef struct {
    size_t count;
    ControlId ids[3];
    Value values[3];
} BareControls;

static BareControls bare_controls(Value value) {
    bool is_tuple = value_is(value, VALUE_TUPLE);
    const Value *fields = is_tuple ? value.object->items : &value;
    size_t count = is_tuple ? value.object->count : 1;
    if (count > 0 && value_is_numeric(fields[0]))
        return (BareControls){1, {CONTROL_MIDINOTE}, {fields[0]}};
    if (count == 0 || !value_is(fields[0], VALUE_TEXT))
        return (BareControls){0};
    BareControls bare = {1, {CONTROL_S, CONTROL_N, CONTROL_GAIN}, {fields[0]}};
    while (bare.count < MIN_OF(count, COUNT_OF(bare.ids)) &&
           number_from(fields[bare.count], &bare.values[bare.count]))
        bare.count++;
    return bare;
}

static void read_custom(const Controls *cell, ControlSet *set) {
    const char *name = value_string(cell->key);
    for (size_t i = 0; i < set->custom_count; i++)
        if (strcmp(set->custom[i].name, name) == 0)
            return;
    if (set->custom_count < CUSTOM_CONTROLS_MAX) {
        set->custom[set->custom_count].name = name;
        set->custom[set->custom_count++].value = cell->value;
    }
}

void controls_read(Value event_value, ControlSet *set) {
    controls_clear(set);
    if (!value_is(event_value, VALUE_CONTROLS)) {
        BareControls bare = bare_controls(event_value);
        for (size_t i = 0; i < bare.count; i++)
            controls_set(set, bare.ids[i], bare.values[i]);
        return;
    }
    for (const Controls *cell = event_value.controls; cell; cell = cell->older) {
        if (value_is(cell->key, VALUE_TEXT))
            read_custom(cell, set);
        else if (!is_annotation_key(cell->key) && !controls_have(set, (ControlId)cell->key.num))
            controls_set(set, (ControlId)cell->key.num, cell->value);
    }
}

const Controls *controls_without(Scan *scan, const Controls *controls, ControlId id) {
    const Controls *kept = NULL, **link = &kept;
    assert((int)id < CONTROL_SHARED_BIT);
    for (; controls && controls->present & control_bit(id); controls = controls->older) {
        if (value_equal(controls->key, value_int(id)))
            continue;
        Controls *cell = scan_take(scan, sizeof *cell);
        *cell = *controls;
        cell->present &= ~control_bit(id);
        *link = cell;
        link = &cell->older;
    }
    *link = controls;
    return kept;
}

const Controls *controls_find(const Controls *controls, Value key) {
    if (controls && key.tag > 0 && !(controls->present & control_bit(key.num)))
        return NULL;
    // Names may come from the stores of different runs, so they are compared by their bytes.
    while (controls && (key.tag > 0 ? !value_equal(controls->key, key)
                                    : value_compare(controls->key, key) != 0))
        controls = controls->older;
    return controls;
}

static const Controls *event_find(Value event_value, ControlId id) {
    return value_is(event_value, VALUE_CONTROLS)
               ? controls_find(event_value.controls, value_int(id))
               : NULL;
}

bool controls_source(Value event_value, ControlId id, ControlSource *source) {
    const Controls *cell = event_find(event_value, id);
    if (cell && cell->source)
        *source = *cell->source;
    return cell && cell->source;
}

const Controls *controls_of(Scan *scan, Value event_value) {
    if (value_is(event_value, VALUE_CONTROLS))
        return event_value.controls;
    BareControls bare = bare_controls(event_value);
    const Controls *controls = NULL;
    for (size_t i = 0; i < bare.count; i++)
        controls = controls_push(scan, controls, value_int(bare.ids[i]), bare.values[i]);
    return controls;
}

ControlId pitch_control(const Controls *controls) {
    static const ControlId choices[] = {CONTROL_NOTE, CONTROL_MIDINOTE, CONTROL_N};
    for (size_t i = 0; controls && i < COUNT_OF(choices); i++)
        if (controls->present & control_bit(choices[i]))
            return choices[i];
    return CONTROL_NOTE;
}

Value event_control(const Event *event, ControlId id, Value otherwise) {
    const Controls *cell = event_find(event->value, id);
    return cell ? cell->value : otherwise;
}

Controls *event_set(Scan *scan, Event *event, ControlId id, Value value) {
    Controls *cell = controls_push(scan, controls_of(scan, event->value), value_int(id), value);
    event->value = controls_value(cell);
    return cell;
}

// A control keeps following its signal through arithmetic that is linear in it.
static const ControlSource *source_after(Scan *scan, Arithmetic op, const Controls *left,
                                         const Controls *right) {
    bool follows_right = right->source != NULL;
    if ((!follows_right && !left->source) || op > ARITHMETIC_DIV ||
        (follows_right && op == ARITHMETIC_DIV))
        return NULL;
    ControlSource *source = scan_take(scan, sizeof *source);
    *source = *(follows_right ? right : left)->source;
    double other = value_double((follows_right ? left : right)->value), factor = 1, added = 0;
    if (op == ARITHMETIC_MUL || op == ARITHMETIC_DIV)
        factor = op == ARITHMETIC_MUL ? other : 1 / other;
    else
        added = op == ARITHMETIC_SUB && !follows_right ? -other : other;
    if (op == ARITHMETIC_SUB && follows_right)
        factor = -1;
    source->scale *= factor;
    source->offset = source->offset * factor + added;
    return source;
}

// Gives the event the result of working on `left` with `right`, which have the same key.
static bool work_on(Scan *scan, Event *event, Arithmetic op, const Controls *left,
                    const Controls *right) {
    Value result;
    const char *problem = arithmetic_apply(op, left->value, right->value, &result);
    if (problem)
        return failure_set(&scan->budget->failure, event->at, "`%s`: %s", arithmetic_name(op),
                           problem);
    Controls *cell = controls_push(scan, controls_of(scan, event->value), right->key, result);
    cell->source = source_after(scan, op, left, right);
    event->value = controls_value(cell);
    return true;
}

bool event_adjust(Scan *scan, Event *event, ControlId id, Arithmetic op, Value amount,
                  Value otherwise) {
    const Controls *left = controls_find(controls_of(scan, event->value), value_int(id));
    return work_on(scan, event, op, left ? left : &(Controls){.value = otherwise},
                   &(Controls){.key = value_int(id), .value = amount});
}

static bool has_room_for(Scan *scan, const Event *event, const Controls *controls, Value name) {
    ControlSet set;
    controls_clear(&set);
    if (controls && !controls_find(controls, name))
        controls_read(controls_value(controls), &set);
    return set.custom_count < CUSTOM_CONTROLS_MAX ||
           failure_set(&scan->budget->failure, event->at,
                       "an event passes the limit of %d controls of your own", CUSTOM_CONTROLS_MAX);
}

static bool combine_one(Scan *scan, Event *event, Arithmetic op, const Controls *right) {
    const Controls *controls = controls_of(scan, event->value);
    if (value_is(right->key, VALUE_TEXT) && !has_room_for(scan, event, controls, right->key))
        return false;
    if (op != ARITHMETIC_SET && value_is_numeric(right->value) && !is_annotation_key(right->key)) {
        const Controls *left = controls_find(controls, right->key);
        if (left && value_is_numeric(left->value))
            return work_on(scan, event, op, left, right);
        if (op == ARITHMETIC_SUB)
            return work_on(scan, event, op, &(Controls){.value = value_int(0)}, right);
    }
    Controls *cell = controls_push(scan, controls, right->key, right->value);
    cell->source = right->source;
    event->value = controls_value(cell);
    return true;
}

bool event_combine(Scan *scan, Event *event, Arithmetic op, const Controls *right) {
    for (const Controls *cell = right; cell; cell = cell->older)
        if ((cell == right || controls_find(right, cell->key) == cell) &&
            (!budget_spend(scan->budget, 1) || !combine_one(scan, event, op, cell)))
            return false;
    return true;
}
