// One walk over a pattern to find its course.
#pragma once
#include "engine/base/key_set.h"
#include "engine/pattern/repeat/course.h"
#include "engine/pattern/scan.h"

typedef struct {
    Scan scan;
    KeySet seen; // large nodes, which are often shared, and whose courses are in `known`
    VEC(Course) known;
} Survey;

Course course_of(Survey *survey, Value pattern);
// For a node that reads a net.
Course course_of_net(Survey *survey, const Object *node);
