#include "engine/pattern/step_trail.h"

#include <assert.h>

// No text is so long. The offset of such a span is the number of a link.
#define LINKED UINT32_MAX
// A megabyte, and more than any watcher is told of at once.
enum { LINKS_MAX = 1 << 16, VISITS_MAX = 4 * EVENT_STEPS_MAX };

SourceSpan step_trail_join(StepTrail *trail, SourceSpan event, SourceSpan argument) {
    if (argument.length == 0 || trail->links.count == LINKS_MAX)
        return event;
    VEC_PUSH(trail->links, (StepLink){event, argument});
    return (SourceSpan){(uint32_t)trail->links.count - 1, LINKED};
}

static void add_step(EventSteps *steps, SourceSpan at) {
    bool is_new = at.length > 0 && at.offset != steps->own.offset;
    VEC_EACH (step, *steps)
        is_new &= step->offset != at.offset;
    if (is_new && steps->count < EVENT_STEPS_MAX)
        steps->items[steps->count++] = at;
}

static void add_steps(EventSteps *steps, const StepTrail *trail, SourceSpan at, int *visits) {
    if (at.length != LINKED) {
        add_step(steps, at);
    } else if (++*visits <= VISITS_MAX) {
        add_steps(steps, trail, trail->links.items[at.offset].event, visits);
        add_steps(steps, trail, trail->links.items[at.offset].argument, visits);
    }
}

EventSteps step_trail_read(const StepTrail *trail, SourceSpan at) {
    EventSteps steps = {.own = at};
    while (steps.own.length == LINKED) {
        assert(steps.own.offset < trail->links.count);
        steps.own = trail->links.items[steps.own.offset].event;
    }
    add_steps(&steps, trail, at, &(int){0});
    return steps;
}
