#include "live/render/span.h"

#include "analysis/words/run_text.h"
#include "engine/net/track.h"

enum {
    // Rings of a few prime lengths repeat after years. Nobody wants more than this unasked.
    DEFAULT_SECONDS_MAX = 30 * 60,
    // 25 GB of sound: more is a slip of the finger.
    SECONDS_MAX = 24 * 60 * 60,
    // A few seconds of looking for the end or the period.
    REPEAT_STEPS = 8 * QUERY_STEPS_MAX,
    // A loop shows by the time that its lead-in and period have been walked three times.
    WANDERING_SECONDS = 3 * DEFAULT_SECONDS_MAX,
};

static double seconds_in(const Source *source, Span span) {
    return (rat_to_double(span.end) - rat_to_double(span.begin)) /
           rat_to_double(source->piece->cps);
}

static bool refuse_length(Text *messages, const Source *source, Span span, const char *before,
                          const char *after) {
    Text time = {0};
    write_clock_time(&time, seconds_in(source, span));
    message_error(messages, "%s %s cycles (%s)%s", before,
                  rat_text(rat_sub(span.end, span.begin)).text, text_string(&time), after);
    VEC_FREE(time);
    return false;
}

// Whether chance has led a net on for so long that an end or a period would come too late to use.
static bool wanders(const Source *source, Performance *performance, Rat from) {
    for (size_t net = 0; net < source->piece->nets.count; net++) {
        Run *run = performance_run(performance, net);
        bool random = run_net(run)->rules.conflict == CONFLICT_RANDOM;
        for (size_t part = 0; random && part < run_subnets(run)->count; part++) {
            const Track *track = run_track(run, part);
            Span walked = {rat_mul(from, rat_int(3)), track_frontier(track)->state.now};
            if (track_lasso(track)->kind == LASSO_SEARCHING &&
                seconds_in(source, walked) > WANDERING_SECONDS)
                return true;
        }
    }
    return false;
}

// With ever larger budgets, since the nets go on from where the last one left them.
static Repeat find_repeat(const Source *source, Performance *performance, Rat from,
                          Budget *budget) {
    for (int64_t steps = REPEAT_STEPS >> 8;; steps *= 2) {
        *budget = (Budget){.steps_left = steps};
        Repeat repeat = performance_repeat(performance, budget);
        if (budget->steps_left >= 0 || steps >= REPEAT_STEPS || wanders(source, performance, from))
            return repeat;
    }
}

static bool default_span(const Source *source, Performance *performance, SpanRequest request,
                         Span *span, Text *messages) {
    Budget budget;
    Repeat repeat = find_repeat(source, performance, span->begin, &budget);
    bool loops = repeat.kind == REPEAT_LOOPS;
    if (loops && request.loop && !rat_valid(request.from))
        span->begin = repeat.lead_in;
    Rat period = loops && repeat.period.num == 0 ? RAT_ONE : repeat.period;
    span->end = loops ? rat_add(rat_max(repeat.lead_in, span->begin), period) : repeat.lead_in;
    if (repeat.kind == REPEAT_UNKNOWN || !rat_valid(span->end)) {
        if (budget.failure.failed && budget.steps_left >= 0)
            message_failure(messages, source, &budget.failure);
        message_error(
            messages,
            "this piece has no end or period to go by: say how much to render with --cycles N");
        return false;
    }
    if (!rat_less(span->begin, span->end))
        return message_error(messages, "there is nothing to render: the piece is over by cycle %s",
                             rat_text(span->begin).text);
    return seconds_in(source, *span) <= DEFAULT_SECONDS_MAX ||
           refuse_length(messages, source, *span,
                         loops ? "this piece repeats only after" : "this piece lasts",
                         ": say how much to render with --cycles N");
}

bool render_span(const Source *source, Performance *performance, SpanRequest request, Span *span,
                 Text *messages) {
    span->begin = rat_valid(request.from) ? request.from : RAT_ZERO;
    if (!rat_valid(request.cycles))
        return default_span(source, performance, request, span, messages);
    span->end = rat_add(span->begin, request.cycles);
    if (!rat_valid(span->end))
        return message_error(messages, "--from and --cycles add up to more than a time can hold");
    return seconds_in(source, *span) <= SECONDS_MAX ||
           refuse_length(messages, source, *span, "a render can be a day long, and", " is more");
}
