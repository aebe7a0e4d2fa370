#include "engine/net/repeat.h"

Repeat repeat_together(Repeat a, Repeat b) {
    if (a.kind == REPEAT_UNKNOWN || b.kind == REPEAT_UNKNOWN)
        return (Repeat){REPEAT_UNKNOWN, RAT_ZERO, RAT_ZERO};
    Repeat both = a.kind == REPEAT_LOOPS ? a : b;
    both.lead_in = rat_max(a.lead_in, b.lead_in);
    if (a.kind == REPEAT_LOOPS && b.kind == REPEAT_LOOPS)
        both.period = rat_lcm(a.period, b.period);
    if (!rat_valid(both.lead_in) || (both.kind == REPEAT_LOOPS && !rat_valid(both.period)))
        both.kind = REPEAT_UNKNOWN;
    return both;
}

Rat repeat_phase(Repeat repeat, Rat time) {
    if (repeat.kind == REPEAT_UNKNOWN || rat_less(time, repeat.lead_in))
        return time;
    return repeat.kind == REPEAT_ENDS || repeat.period.num == 0
               ? repeat.lead_in
               : rat_add(repeat.lead_in, rat_mod(rat_sub(time, repeat.lead_in), repeat.period));
}
