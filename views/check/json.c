#include "views/check/json.h"

#include "analysis/words/run_text.h"
#include "views/check/words.h"

// Null if a transition that is `undecided` may yet belong in the list.
static json_t *fate_json(const Findings *findings, TransitionFate fate, bool undecided) {
    if (undecided)
        return json_null();
    json_t *names = json_array();
    for (uint32_t t = 0; t < findings->net->transition_count; t++)
        if (findings_fate(findings, t) == fate)
            json_array_append_new(names, json_string(findings->net->transitions[t].name));
    return names;
}

static json_t *moment_json(const RunReport *run, RunFate fate) {
    return run->fate == fate ? time_json(run->at) : json_null();
}

static json_t *run_json(const Findings *findings) {
    const RunReport *run = &findings->run;
    bool loops = run->fate == RUN_LOOPS, undecided = false;
    for (uint32_t t = 0; t < run->net->transition_count; t++)
        undecided |= findings_fate(findings, t) == TRANSITION_UNDECIDED;
    json_t *grows = json_array();
    for (uint32_t p = 0; p < run->net->place_count; p++)
        if (run->grows[p])
            json_array_append_new(grows, json_string(run->net->places[p].name));
    Text period = {0};
    if (loops)
        write_period(&period, run);
    json_t *object = json_pack(
        "{s:o,s:o,s:o,s:o,s:o,s:s?,s:o,s:o,s:o,s:o}", "stuck_at", moment_json(run, RUN_STUCK),
        "ended_at", moment_json(run, RUN_ENDED), "waiting_at", moment_json(run, RUN_WAITING),
        "runs_forever", answer_json(findings_runs_forever(findings)), "lead_in",
        loops ? time_json(run->lead_in) : json_null(), "period", period.items, "never_fires",
        fate_json(findings, TRANSITION_NEVER_FIRES, undecided), "starves",
        fate_json(findings, TRANSITION_STARVES, run->fate == RUN_UNKNOWN), "grows", grows,
        "loop_is_t_invariant", answer_json(loop_is_invariant(run)));
    if (run->fate == RUN_FAILED)
        json_object_set_new(object, "failure", json_string(run->fault.message));
    VEC_FREE(period);
    return object;
}

static void set_view(json_t *object, const Findings *findings, View view) {
    const ViewFindings *own = &findings->views[view];
    if (!own->explored && !own->judged)
        return;
    json_t *inner = json_object();
    if (own->explored)
        json_set_space(inner, findings->net, &own->space, !request_is_whole(findings->request));
    if (own->judged)
        json_set_verdict(inner, "can_deadlock", findings->net, &own->deadlock);
    json_object_set_new(object, view_name(view), inner);
}

static void set_invariants(json_t *object, const Findings *findings, InvariantKind kind) {
    const Net *net = findings->net;
    json_t *list = json_array();
    VEC_EACH (invariant, findings->invariants[kind]) {
        json_t *terms = json_object();
        VEC_EACH (term, *invariant)
            json_object_set_new(terms, node_name(net, kind == P_INVARIANTS, term->node),
                                term->digits ? json_string(term->digits)
                                             : count_json(term->weight));
        json_array_append_new(list, terms);
    }
    json_object_set_new(object, kind == P_INVARIANTS ? "p_invariants" : "t_invariants", list);
    json_object_set_new(object,
                        kind == P_INVARIANTS ? "p_invariants_complete" : "t_invariants_complete",
                        json_boolean(findings->invariants[kind].complete));
}

static json_t *condition_json(const Net *net, const Condition *condition) {
    json_t *offenders = json_array();
    VEC_EACH (route, condition->routes) {
        json_t *offender = json_object();
        json_set_trace(offender, net, route);
        json_array_append_new(offenders, offender);
    }
    return json_pack("{s:o,s:o,s:o}", "holds", answer_json(condition->holds), "offending_count",
                     count_json((int64_t)condition->count), "offending", offenders);
}

static json_t *names_json(const Net *net, bool places, const Indices *nodes) {
    json_t *names = json_array();
    VEC_EACH (node, *nodes)
        json_array_append_new(names, json_string(node_name(net, places, *node)));
    return names;
}

static json_t *soundness_json(const Soundness *soundness) {
    const Net *net = soundness->net;
    json_t *final = json_object();
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].final_count > 0)
            json_object_set_new(final, net->places[p].name, count_json(net->places[p].final_count));
    uint32_t source = soundness->assumed_source;
    return json_pack("{s:b,s:s?,s:o,s:b,s:o,s:o,s:o,s:o,s:o,s:b,s:I,s:I,s:s*}", "workflow_net",
                     soundness->is_workflow, "assumed_source",
                     source == NO_INDEX ? NULL : net->places[source].name, "final", final,
                     "assumed_final", soundness->assumed_final, "can_end",
                     condition_json(net, &soundness->can_end), "ends_cleanly",
                     condition_json(net, &soundness->ends_cleanly), "all_fire",
                     answer_json(soundness->all_fire), "never_fires",
                     names_json(net, false, &soundness->never_fire), "unbounded",
                     names_json(net, true, &soundness->unbounded), "complete", soundness->complete,
                     "markings", (json_int_t)soundness->markings, "edges",
                     (json_int_t)soundness->edges, "reason", soundness->reason);
}

static json_t *properties_json(const Findings *findings) {
    json_t *list = json_array();
    VEC_EACH (found, findings->properties) {
        json_t *object = json_object();
        json_object_set_new(object, "id", json_string(found->property->id));
        json_object_set_new(object, "formula", json_string(found->property->text));
        json_object_set_new(object, "under", json_string(view_name(found->property->view)));
        json_set_verdict(object, "holds", findings->net, &found->verdict);
        // A failure that no single route shows, as of `EF f`, is a failure at the start.
        if (found->verdict.answer == ANSWER_NO && !found->verdict.trace.exists)
            json_object_set_new(object, "trace", json_array());
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *findings_json(const Findings *findings) {
    bool whole = request_is_whole(findings->request);
    json_t *object = json_pack("{s:s}", "name", findings->net->name);
    if (whole) {
        json_object_set_new(object, "run", findings->has_run ? run_json(findings) : json_null());
        json_object_set_new(object, "played", json_null());
    }
    set_view(object, findings, VIEW_PLAYED);
    set_view(object, findings, VIEW_ORDERS);
    if (findings->failing.answer == ANSWER_YES) {
        json_t *failure = json_pack("{s:s}", "message", findings->failing.failure.message);
        json_set_trace(failure, findings->net, &findings->failing.trace);
        json_object_set_new(object, "failure", failure);
    }
    if (findings->has_invariants) {
        set_invariants(object, findings, T_INVARIANTS);
        set_invariants(object, findings, P_INVARIANTS);
    }
    if (whole || findings->has_soundness)
        json_object_set_new(object, "sound", answer_json(findings->soundness.sound));
    if (findings->has_soundness)
        json_object_set_new(object, "soundness", soundness_json(&findings->soundness));
    if (findings->request->odds)
        json_object_set_new(object, "odds", odds_json(findings));
    if (whole || findings->request->formulas)
        json_object_set_new(object, "properties", properties_json(findings));
    return object;
}

char *examination_json(const Examination *examination) {
    json_t *nets = json_array();
    VEC_EACH (findings, examination->nets)
        json_array_append_new(nets, findings_json(findings));
    json_t *document = json_pack("{s:o}", "nets", nets);
    char *text = json_dumps(document, 0);
    json_decref(document);
    return text;
}
