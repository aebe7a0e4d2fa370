// Nodes that make several events of each one, or play a pattern afresh for each event of another.
#include "engine/pattern/control_list.h"

static void expand_ply(Scan *scan, Visit visit, const Event *outer) {
    Rat count = value_rat(visit.items[1]);
    Frame grid = frame_within(frame_over(outer->whole, visit.view->frame), 0, count.den, count.num);
    for (Slots slots = slots_on(scan, visit.node, visit.view, grid); slots_next(scan, &slots);) {
        Span whole = slots.whole;
        if (count.den > 1)
            whole = (Span){rat_max(whole.begin, outer->whole.begin),
                           rat_min(whole.end, outer->whole.end)};
        scan_emit(scan, &slots.view, whole, outer->value, outer->at);
    }
}

static void scan_ply(Scan *scan, Visit visit) {
    if (visit.items[1].num > 0)
        scan_expanded(scan, visit, expand_ply);
}
const NodeType PLY_node = {"ply", "sn", .scan = scan_ply};

static void expand_nth_part(Scan *scan, Visit visit, const Event *outer) {
    int64_t count = scan_parts(scan, visit.node, visit.items[1]), index = visit.items[2].num;
    if (index < count)
        scan_emit_share(scan, visit, outer,
                        (Span){rat_make(index, count), rat_make(index + 1, count)});
}

// Items: source, how many parts each event has, and the one that is kept.
static void scan_nth_part(Scan *scan, Visit visit) {
    scan_expanded(scan, visit, expand_nth_part);
}
const NodeType NTH_PART_node = {"part", "snn", .scan = scan_nth_part};

static void expand_press(Scan *scan, Visit visit, const Event *outer) {
    scan_emit_share(scan, visit, outer, (Span){value_rat(visit.items[1]), RAT_ONE});
}

static void scan_press(Scan *scan, Visit visit) {
    if (visit.items[1].num >= 0 && rat_less(value_rat(visit.items[1]), RAT_ONE))
        scan_expanded(scan, visit, expand_press);
}
const NodeType PRESS_node = {"pressBy", "sn", .scan = scan_press};

static void expand_restart(Scan *scan, Visit visit, const Event *trigger) {
    if (!truth_of(trigger->value))
        return;
    Rat start = frame_own_time(visit.view->frame, view_onset(visit.view, trigger));
    if (visit.items[2].num && rat_valid(start))
        start.num = floor_mod(start.num, start.den);
    scan_cut(scan, visit.items[1], visit.view, frame_placed(visit.view->frame, start, RAT_ONE),
             trigger->whole, true);
}

// Items: the triggers, the source, and whether it goes back only to the start of the cycle.
static void scan_restart(Scan *scan, Visit visit) {
    scan_expanded(scan, visit, expand_restart);
}
const NodeType RESTART_node = {"restarts", "psc", .scan = scan_restart};

static void expand_bite(Scan *scan, Visit visit, const Event *chosen) {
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

// Items: which slices, the source, how many slices a cycle has.
static void scan_bite(Scan *scan, Visit visit) {
    scan_expanded(scan, visit, expand_bite);
}
const NodeType BITE_node = {"bites", "psn", .scan = scan_bite};

// Items: source, count, time, feedback, and whether the gain falls in a line, as for `stut`.
static void scan_echo(Scan *scan, Visit visit) {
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
const NodeType ECHO_node = {"echo", "snnnc", .scan = scan_echo, .yields = YIELDS_CONTROLS};
