#include "engine/pattern/repeat/course.h"

Course course_looping(Rat period) {
    return (Course){REPEAT_LOOPS, true, RAT_ZERO, period};
}

Course course_checked(Course course) {
    return rat_valid(course.from) && rat_valid(course.period) ? course : COURSE_UNKNOWN;
}

Course course_together(Course a, Course b) {
    if (a.kind == REPEAT_UNKNOWN || b.kind == REPEAT_UNKNOWN)
        return COURSE_UNKNOWN;
    return course_checked((Course){a.kind == REPEAT_ENDS ? b.kind : a.kind, a.always && b.always,
                                   a.always   ? b.from
                                   : b.always ? a.from
                                              : rat_max(a.from, b.from),
                                   a.period.num == 0   ? b.period
                                   : b.period.num == 0 ? a.period
                                                       : rat_lcm(a.period, b.period)});
}

Course course_both(Course a, Course b) {
    if (a.kind == REPEAT_ENDS && b.kind == REPEAT_ENDS)
        return a.always || (!b.always && rat_less(a.from, b.from)) ? a : b;
    return a.kind == REPEAT_ENDS ? a : b.kind == REPEAT_ENDS ? b : course_together(a, b);
}

Course course_shifted(Course course, Rat by) {
    course.from = rat_add(course.from, by);
    return course_checked(course);
}

Course course_stretched(Course course, Rat by) {
    course.from = rat_mul(course.from, by);
    course.period = rat_mul(course.period, by);
    return course_checked(course);
}

Course course_by_cycles(Course course, Rat cycles) {
    if (course.kind == REPEAT_UNKNOWN)
        return course;
    course.from = rat_int(rat_ceil(course.from));
    return course.kind == REPEAT_ENDS ? course : course_together(course, course_looping(cycles));
}

Course course_by_cycle(Course course) {
    return course_by_cycles(course, RAT_ONE);
}

Course course_at_speed(Course course, Rat speed) {
    if (speed.num == 0)
        return COURSE_SILENT;
    course = course_stretched(course, (Rat){speed.den, llabs(speed.num)});
    return speed.num < 0 ? course_by_cycle(course) : course;
}
