#include "engine/pattern/repeat/periodicity.h"

Periodicity periodicity_looping(Rat period) {
    return (Periodicity){REPEAT_LOOPS, true, RAT_ZERO, period};
}

Periodicity periodicity_checked(Periodicity timing) {
    return rat_valid(timing.from) && rat_valid(timing.period) ? timing : PERIODICITY_UNKNOWN;
}

Periodicity periodicity_together(Periodicity a, Periodicity b) {
    if (a.kind == REPEAT_UNKNOWN || b.kind == REPEAT_UNKNOWN)
        return PERIODICITY_UNKNOWN;
    return periodicity_checked((Periodicity){a.kind == REPEAT_ENDS ? b.kind : a.kind,
                                             a.always && b.always,
                                             a.always   ? b.from
                                             : b.always ? a.from
                                                        : rat_max(a.from, b.from),
                                             a.period.num == 0   ? b.period
                                             : b.period.num == 0 ? a.period
                                                                 : rat_lcm(a.period, b.period)});
}

Periodicity periodicity_both(Periodicity a, Periodicity b) {
    if (a.kind == REPEAT_ENDS && b.kind == REPEAT_ENDS)
        return a.always || (!b.always && rat_less(a.from, b.from)) ? a : b;
    return a.kind == REPEAT_ENDS ? a : b.kind == REPEAT_ENDS ? b : periodicity_together(a, b);
}

Periodicity periodicity_shifted(Periodicity timing, Rat by) {
    timing.from = rat_add(timing.from, by);
    return periodicity_checked(timing);
}

Periodicity periodicity_stretched(Periodicity timing, Rat by) {
    timing.from = rat_mul(timing.from, by);
    timing.period = rat_mul(timing.period, by);
    return periodicity_checked(timing);
}

Periodicity periodicity_by_cycles(Periodicity timing, Rat cycles) {
    if (timing.kind == REPEAT_UNKNOWN)
        return timing;
    timing.from = rat_int(rat_ceil(timing.from));
    return timing.kind == REPEAT_ENDS ? timing
                                      : periodicity_together(timing, periodicity_looping(cycles));
}

Periodicity periodicity_by_cycle(Periodicity timing) {
    return periodicity_by_cycles(timing, RAT_ONE);
}

Periodicity periodicity_at_speed(Periodicity timing, Rat speed) {
    if (speed.num == 0)
        return PERIODICITY_SILENT;
    timing = periodicity_stretched(timing, (Rat){speed.den, llabs(speed.num)});
    return speed.num < 0 ? periodicity_by_cycle(timing) : timing;
}
