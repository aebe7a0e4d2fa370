#include "views/draw/exploration.h"

#include "analysis/ctl.h"
#include "analysis/space/effects.h"
#include "engine/net/marking_text.h"

// A picture should come in about a second. A marking costs more in a larger net, and far more
// where counts alone do not describe it.
enum { MARKINGS_TIMES_NODES = 200000000, MARKINGS_MAX = 2000000, UNPACKED_COST = 25 };
enum { PLACES_NAMED = 12 };

static Search search_of(const CheckRequest *request, const Net *net, Store *store, View view) {
    Search search = {net, store, view, .effort = request->effort};
    size_t markings = MARKINGS_TIMES_NODES / ((size_t)net->place_count + net->transition_count + 1);
    markings = MIN_OF(markings, MARKINGS_MAX);
    if (view != VIEW_ORDERS || !net_is_plain(net))
        markings /= UNPACKED_COST;
    if (search.effort.markings == 0)
        search.effort = effort_at_most(search.effort, MAX_OF(markings, 1000));
    return search;
}

static Verdict judge(const CheckRequest *request, Store *store, const Property *property) {
    const Net *net = request->piece->nets.items[property->net];
    return decide(&(Question){search_of(request, net, store, property->view), property->formula,
                              property->dead_states_end, .forbidden = request->forbidden});
}

// Returns the property that the picture is about, with its verdict.
static Property choose_property(const CheckRequest *request, uint32_t net, Store *store,
                                Verdict *verdict) {
    VEC_EACH (property, request->properties) {
        if (property->net != net || (request->view_given && property->view != request->view))
            continue;
        *verdict = judge(request, store, property);
        if (request->formulas || verdict->answer == ANSWER_NO)
            return *property;
        verdict_free(verdict);
    }
    Property stuck = {.net = net,
                      .view = request->view_given ? request->view : VIEW_ORDERS,
                      .formula = &CAN_GET_STUCK};
    *verdict = judge(request, store, &stuck);
    return stuck;
}

static void measure_depths(Exploration *exploration) {
    const Space *space = exploration->space;
    VEC_RESERVE(exploration->depths, space->count);
    for (size_t state = 0; state < space->count; state++) {
        uint32_t depth =
            state == 0 ? 0 : exploration->depths.items[space->parents.items[state]] + 1;
        VEC_PUSH(exploration->depths, depth);
        if (depth == exploration->levels.count)
            VEC_PUSH(exploration->levels, 0);
        exploration->levels.items[depth]++;
    }
}

// A route within the space is a shortest one, and can be drawn on it. Else the verdict's serves.
static void find_route(Exploration *exploration, const Property *property, Verdict *verdict) {
    Judgement judgement = {0};
    if (verdict->trace.exists &&
        (exploration->space->is_joint || formula_is_local(property->formula)))
        judgement = ctl_judge(exploration->space, property->formula, property->dead_states_end);
    if (judgement.answer == verdict->answer && judgement.path.count > 0)
        exploration->trace = trace_along(exploration->space, &judgement.path, judgement.loop_from);
    if (exploration->trace.exists) {
        exploration->path = judgement.path;
        return;
    }
    VEC_FREE(judgement.path);
    exploration->trace = verdict->trace;
    verdict->trace = (Trace){0};
}

static void write_verdict(Text *out, const Property *property, const Verdict *verdict) {
    if (verdict->answer == ANSWER_UNKNOWN)
        text_format(out, "Whether %s%s is unknown: %s.", property->text ? property->text : "it",
                    property->text ? " holds" : " can deadlock",
                    verdict->failure.failed ? verdict->failure.message : verdict->reason);
    else if (property->text)
        text_format(out, "%s %s.", property->text,
                    verdict->answer == ANSWER_YES ? "holds" : "fails");
    else
        text_add(out, verdict->answer == ANSWER_YES ? "It can deadlock." : "It cannot get stuck.");
}

static void write_route(Text *out, const Exploration *exploration) {
    const Trace *trace = &exploration->trace;
    size_t steps = trace->steps.count;
    bool shortest = exploration->path.count > 0 &&
                    exploration->depths.items[VEC_LAST(exploration->path)] == steps;
    if (steps == 0)
        text_add(out, " The start shows it: ");
    else
        text_format(out, " %s route takes %zu step%s to ", shortest ? "The shortest" : "This",
                    steps, steps == 1 ? "" : "s");
    write_marking(out, &trace->reached, PLACES_NAMED);
    if (trace->loop_length > 0)
        text_format(out, ", and then repeats its last %zu for ever", trace->loop_length);
    text_add(out, ".");
}

Exploration explore_net(const CheckRequest *request, uint32_t net) {
    Exploration exploration = {.store = store_new(request->piece->store)};
    Verdict verdict;
    Property property = choose_property(request, net, exploration.store, &verdict);
    Search search =
        search_of(request, request->piece->nets.items[net], exploration.store, property.view);
    search.keep_routes = true;
    if (property.view == VIEW_PLAYED || formula_is_local(property.formula))
        search.watched = property.formula;
    exploration.space = space_explore(&search);
    measure_depths(&exploration);
    find_route(&exploration, &property, &verdict);
    exploration.is_fault = verdict.answer == (property.text ? ANSWER_NO : ANSWER_YES);
    write_verdict(&exploration.finding, &property, &verdict);
    if (exploration.trace.exists)
        write_route(&exploration.finding, &exploration);
    verdict_free(&verdict);
    return exploration;
}

void exploration_free(Exploration *exploration) {
    trace_free(&exploration->trace);
    space_free(exploration->space);
    store_free(exploration->store);
    VEC_FREE(exploration->depths);
    VEC_FREE(exploration->levels);
    VEC_FREE(exploration->path);
    VEC_FREE(exploration->finding);
}

void write_step(Text *out, const Net *net, const TraceStep *step) {
    VEC_EACH (firing, *step) {
        text_add(out, firing == step->items ? "" : " + ");
        text_add(out, net->transitions[firing->transition].name);
    }
    text_add(out, step->count == 0 ? "(time)" : "");
}
