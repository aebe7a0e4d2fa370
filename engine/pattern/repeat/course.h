// How a pattern goes on in the long run, and how that changes as patterns are moved and joined.
#pragma once
#include "engine/net/run.h"

// From `from` on, or at all times, every piece of every event comes again each `period`; a period
// of zero means that nothing changes. If it ENDS there are no pieces at all from then on.
typedef struct {
    RepeatKind kind;
    bool always;
    Rat from, period;
} Course;

#define COURSE_UNKNOWN ((Course){REPEAT_UNKNOWN, false, {0, 1}, {0, 1}})
#define COURSE_SILENT ((Course){REPEAT_ENDS, true, {0, 1}, {0, 1}})

Course course_looping(Rat period);
// Unknown if a time has overflowed.
Course course_checked(Course course);
// For what sounds where either does.
Course course_together(Course a, Course b);
// For what sounds only where both do.
Course course_both(Course a, Course b);
Course course_shifted(Course course, Rat by);
Course course_stretched(Course course, Rat by);
// For what is done to each cycle, or to each `cycles` of them.
Course course_by_cycles(Course course, Rat cycles);
Course course_by_cycle(Course course);
Course course_at_speed(Course course, Rat speed);
