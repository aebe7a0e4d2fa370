// Nodes that make several events of each one, or play a pattern afresh for each event of another.
#include "engine/pattern/control_list.h"
#include "engine/pattern/repeat/inference.h"

static void expand_ply(Scan *scan, NodeVisit visit, const Event *outer) {
    Rat count = value_rat(visit.items[1]);
    Frame event = count.den > 1 ? view_squeezed(visit.view, outer)
                                : frame_over(outer->whole, visit.view->frame);
    Frame grid = frame_within(event, 0, count.den, count.num);
    for (Slots slots = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &slots);) {
        Span whole = slots.whole;
        if (count.den > 1)
            whole = (Span){rat_max(whole.begin, outer->whole.begin),
                           rat_min(whole.end, outer->whole.end)};
        scan_emit(scan, &slots.view, whole, outer->value, outer->at);
    }
}

static void scan_ply(Scan *scan, NodeVisit visit) {
    if (visit.items[1].num > 0)
        scan_expanded(scan, visit);
}
// A repeat that does not fit in one cycle's event is finished in the next one's.
static Periodicity period_ply(Inference *inference, NodeVisit visit) {
    Periodicity source = period_of_sources(inference, visit);
    int64_t cycles = value_rat(visit.items[1]).den;
    return source.kind == REPEAT_LOOPS && cycles > 1
               ? periodicity_together(source, periodicity_looping(rat_int(cycles)))
               : source;
}
NODE_TYPE(PLY, "ply", "sn", period_ply, .scan = scan_ply, .expand = expand_ply);

// Items: source, how many parts each event has, and the one that is kept.
static void expand_nth_part(Scan *scan, NodeVisit visit, const Event *outer) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]), index = visit.items[2].num;
    if (index < count)
        scan_emit_share(scan, visit, outer,
                        (Span){rat_make(index, count), rat_make(index + 1, count)});
}
NODE_TYPE(NTH_PART, "part", "snn", period_of_sources, .scan = scan_expanded,
          .expand = expand_nth_part);

static void expand_press(Scan *scan, NodeVisit visit, const Event *outer) {
    scan_emit_share(scan, visit, outer, (Span){value_rat(visit.items[1]), RAT_ONE});
}

static void scan_press(Scan *scan, NodeVisit visit) {
    if (visit.items[1].num >= 0 && rat_less(value_rat(visit.items[1]), RAT_ONE))
        scan_expanded(scan, visit);
}
NODE_TYPE(PRESS, "pressBy", "sn", period_of_sources, .scan = scan_press, .expand = expand_press);

// Items: the triggers, the source, and whether it goes back only to the start of the cycle.
static void expand_restart(Scan *scan, NodeVisit visit, const Event *trigger) {
    if (!truth_of(trigger->value))
        return;
    scan_cut(scan, visit.items[1], visit.view,
             view_restarted(visit.view, trigger, visit.items[2].num), trigger->whole, true);
}
static Periodicity period_restart(Inference *inference, NodeVisit visit) {
    return visit.items[2].num ? period_of_triggers(inference, visit)
                              : periodicity_of(inference, visit.items[0]);
}
NODE_TYPE(RESTART, "restarts", "psc", period_restart, .scan = scan_expanded,
          .expand = expand_restart);

// Items: which slices, the source, how many slices a cycle has.
static void expand_bite(Scan *scan, NodeVisit visit, const Event *chosen) {
    int64_t count = scan_parts(scan, visit.node, visit.items[2]);
    Value number;
    if (count == 0 ||
        !(number_from(chosen->value, &number) || scan_refuse(scan, chosen, "bite", "a number")))
        return;
    Wide cycle = frame_locate(visit.view->frame, view_onset(visit.view, chosen)).cycle;
    Wide slice = cycle * count + floor_mod(number_floor(number), count);
    scan_cut(scan, visit.items[1], visit.view,
             frame_within(frame_over(chosen->whole, visit.view->frame), -slice, count, 1),
             chosen->whole, true);
}
NODE_TYPE(BITE, "bites", "psn", period_of_triggers, .scan = scan_expanded, .expand = expand_bite);

// Items: source, count, time, feedback, and whether the gain falls in a line, as for `stut`.
static void scan_echo(Scan *scan, NodeVisit visit) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]);
    Rat time = value_rat(visit.items[2]);
    double feedback = value_double(visit.items[3]), gain = 1;
    for (int64_t echo = 0; echo < count && scan->budget->steps_left >= 0; echo++) {
        size_t kept = scan->count;
        scan_framed(scan, visit.items[0], visit.view,
                    frame_within(visit.view->frame, (Wide)echo * time.num, time.den, time.den));
        if (echo == 0)
            continue;
        gain = visit.items[4].num ? gain - (1 - feedback) / (double)count : gain * feedback;
        for (size_t i = kept; i < scan->count; i++)
            if (event_adjust(scan, &scan->events[i], CONTROL_GAIN, ARITHMETIC_MUL, value_real(gain),
                             value_int(1)))
                scan->events[kept++] = scan->events[i];
        scan->count = kept;
    }
}
static Periodicity period_echo(Inference *inference, NodeVisit visit) {
    Periodicity source = period_of_sources(inference, visit);
    Rat last = rat_mul(rat_sub(period_count(visit), RAT_ONE), value_rat(visit.items[2]));
    return periodicity_together(source, periodicity_shifted(source, last));
}
NODE_TYPE(ECHO, "echo", "snnnc", period_echo, .scan = scan_echo, .yields = YIELDS_CONTROLS);
