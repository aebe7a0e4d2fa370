#include "views/check/json.h"

#include "analysis/words/trace_text.h"

json_t *answer_json(Answer answer) {
    return answer == ANSWER_UNKNOWN ? json_null() : json_boolean(answer == ANSWER_YES);
}

json_t *count_json(int64_t count) {
    return count <= INT64_C(1) << 53 ? json_integer(count) : json_sprintf("%lld", (long long)count);
}

json_t *time_json(Rat time) {
    return rat_valid(time) ? json_string(rat_text(time).text) : json_null();
}

static json_t *marking_json(const Marking *marking) {
    json_t *object = json_object();
    for (uint32_t p = 0; p < marking->net->place_count; p++)
        if (marking->counts[p] > 0)
            json_object_set_new(object, marking->net->places[p].name,
                                count_json(marking->counts[p]));
    return object;
}

// Returns whether it has any variable.
static bool add_firing(json_t *names, json_t *variables, const Net *net,
                       const TraceFiring *firing) {
    Text name = {0};
    write_firing_name(&name, net, firing);
    json_array_append_new(names, json_string(text_string(&name)));
    json_array_append_new(variables, json_string(firing->binding));
    VEC_FREE(name);
    return *firing->binding != '\0';
}

static json_t *voices_json(const Net *net, IndexSlice voices) {
    json_t *names = json_array();
    VEC_EACH (voice, voices)
        json_array_append_new(names, json_string(net->piece->voices.items[*voice].name));
    return names;
}

void json_set_trace(json_t *object, const Net *net, const Trace *trace) {
    if (!trace->exists) {
        json_object_set_new(object, "trace", json_null());
        return;
    }
    json_t *steps = json_array(), *times = json_array(), *bindings = json_array();
    json_t *loop_from = json_null(), *sounds = json_array();
    bool bound = false, heard = false;
    for (size_t i = 0; i < trace->steps.count; i++) {
        const TraceStep *step = &trace->steps.items[i];
        if (i + trace->loop_length == trace->steps.count)
            loop_from = json_integer((json_int_t)json_array_size(steps));
        if (step_is_empty(step))
            continue;
        json_t *names = json_array(), *variables = json_array();
        VEC_EACH (firing, step->others)
            bound |= add_firing(names, variables, net, firing);
        VEC_EACH (firing, *step)
            bound |= add_firing(names, variables, net, firing);
        json_array_append_new(sounds, voices_json(net, step->sounding));
        heard |= step->sounding.count > 0;
        json_array_append_new(steps, names);
        json_array_append_new(bindings, variables);
        json_array_append_new(times, time_json(step->at));
    }
    json_object_set_new(object, "trace", steps);
    json_object_set_new(object, "loop_from", loop_from);
    if (trace->view == VIEW_PLAYED)
        json_object_set(object, "times", times);
    if (bound)
        json_object_set(object, "bindings", bindings);
    if (heard)
        json_object_set(object, "sounds", sounds);
    if (trace->partial)
        json_object_set_new(object, "trace_is_partial", json_true());
    json_object_set_new(object, "reached",
                        trace->leaves_out_net ? json_null() : marking_json(&trace->reached));
    json_decref(sounds);
    json_decref(times);
    json_decref(bindings);
}

void json_set_verdict(json_t *object, const char *key, const Net *net, const Verdict *verdict) {
    json_object_set_new(object, key, answer_json(verdict->answer));
    json_set_trace(object, net, &verdict->trace);
    if (verdict->performer)
        json_object_set_new(object, "depends_on_performer", json_true());
    if (verdict->most_held > 0)
        json_object_set_new(object, "most_held", count_json((int64_t)verdict->most_held));
    if (verdict->trace_too_long)
        json_object_set_new(object, "trace_too_long", json_true());
    json_t *reductions = json_array();
    for (size_t i = 0; REDUCTION_NAMES[i]; i++)
        if (verdict->used >> i & 1)
            json_array_append_new(reductions, json_string(REDUCTION_NAMES[i]));
    json_object_set_new(object, "reductions", reductions);
    json_object_set_new(object, "visited", count_json((int64_t)verdict->markings));
    if (verdict->answer == ANSWER_UNKNOWN)
        json_object_set_new(
            object, "reason",
            json_string(verdict->failure.failed ? verdict->failure.message : verdict->reason));
}
