#include "engine/pattern/pattern.h"

#include "engine/pattern/control_list.h"
#include "engine/pattern/net_value.h"

#include <assert.h>

static bool within_budget(Budget *budget, Value pattern) {
    return budget->steps_left >= 0 ||
           failure_set(&budget->failure, pattern.object->at,
                       "this pattern is too dense: it passes the limit of %d steps for one query",
                       QUERY_STEPS_MAX);
}

EventList pattern_onsets(Query *query, Value pattern, Span span) {
    if (!rat_less(span.begin, span.end))
        return (EventList){0};
    Scan scan = scan_start(query);
    scan_pattern(&scan, pattern, &(ScanView){FRAME_IDENTITY, span, .onsets = true});
    if (!within_budget(query->budget, pattern))
        return (EventList){0};
    for (size_t i = 0; i < scan.count; i++) {
        Event *event = &scan.events[i];
        Rat begin = rat_reduced(event->whole.begin), end = rat_reduced(event->whole.end);
        event->whole = (Span){begin, end};
        assert(!rat_less(begin, span.begin) && rat_less(begin, span.end) && rat_less(begin, end));
        event->part = (Span){begin, rat_less(span.end, end) ? span.end : end};
    }
    return (EventList){scan.events, scan.count};
}

bool pattern_control_at(Query *query, const ControlSource *source, Rat time, double *value) {
    Scan scan = scan_start(query);
    scan.seed = source->seed;
    scan_pattern(&scan, source->pattern, &(ScanView){source->frame, {time, time}, .point = true});
    Value number;
    if (!within_budget(query->budget, source->pattern) || scan.count == 0 ||
        !number_from(scan.events[0].value, &number))
        return false;
    *value = source->scale * value_double(number) + source->offset;
    return true;
}

// Controls become the pattern that gives them, so that a net can play them again. The order is
// fixed, so that equal sets are equal colours.
static Value keep_controls(Store *store, Value controls) {
    Failure failure = {0};
    Maker maker = {.store = store, .failure = &failure};
    ControlSet set;
    controls_read(controls, &set);
    Value kept = BLACK;
    for (size_t i = 0; i < CONTROL_COUNT + set.custom_count; i++) {
        bool is_custom = i >= CONTROL_COUNT;
        if (!is_custom && !controls_have(&set, (ControlId)i))
            continue;
        Value key = is_custom ? store_string(store, set.custom[i - CONTROL_COUNT].name)
                              : value_int((int64_t)i);
        Value value =
            store_adopt(store, is_custom ? set.custom[i - CONTROL_COUNT].value : set.values[i]);
        Value control = NODE(&maker, CONTROL, value, key);
        kept = value_is_black(kept)
                   ? control
                   : NODE(&maker, COMBINE, kept, control, value_int(ARITHMETIC_SET));
    }
    return kept;
}

Value pattern_keep_value(Store *store, Value event_value) {
    return value_is(event_value, VALUE_CONTROLS) ? keep_controls(store, event_value)
                                                 : store_adopt(store, event_value);
}

typedef struct {
    KeySet seen;
    void (*visit)(void *context, PlaceReading reading);
    void *context;
} ReadingSearch;

static void find_readings(ReadingSearch *search, Value pattern) {
    size_t seen = search->seen.keys.count;
    if (!(node_traits(pattern) & TRAIT_LIVE) ||
        key_set_add(&search->seen, &pattern, sizeof pattern) < seen)
        return;
    const Object *node = pattern.object;
    if (node->op == NODE_TOKENS || node->op == NODE_RAMP || node->op == NODE_GATE) {
        bool has_threshold = node->op == NODE_GATE && value_is(node->items[3], VALUE_NUMBER);
        search->visit(search->context,
                      (PlaceReading){net_value_index(node->items[0]), (uint32_t)node->items[2].num,
                                     has_threshold ? rat_ceil(value_rat(node->items[3])) : 0,
                                     node->at});
    }
    for (uint32_t i = 0; i < node->count; i++)
        find_readings(search, node->items[i]);
}

void pattern_each_reading(Value pattern, void (*visit)(void *context, PlaceReading reading),
                          void *context) {
    ReadingSearch search = {.visit = visit, .context = context};
    find_readings(&search, pattern);
    key_set_free(&search.seen);
}
