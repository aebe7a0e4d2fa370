#include "analysis/words/trace_text.h"

#include "analysis/words/run_text.h"
#include "engine/net/marking_text.h"
#include "engine/piece/piece.h"

// A report is read on one screen; --json has everything.
enum { NAMES_SHOWN = 12, STEPS_SHOWN = 40, WAITERS_SHOWN = 12 };

void name_list_add(NameList *list, const char *name) {
    if (++list->count <= NAMES_SHOWN)
        text_format(&list->text, "%s%s", list->count > 1 ? ", " : "", name);
}

static void name_list_end(NameList *list) {
    if (list->count > NAMES_SHOWN)
        text_format(&list->text, " and %zu more", list->count - NAMES_SHOWN);
}

void name_list_write(Text *out, const char *label, NameList *list) {
    name_list_end(list);
    if (list->count > 0)
        text_format(out, "    %s%s\n", label, text_string(&list->text));
    VEC_FREE(list->text);
}

static void add_firing(NameList *list, const Net *own, const TraceFiring *firing, Text *name) {
    name->count = 0;
    write_firing_name(name, own, firing);
    if (*firing->binding)
        text_format(name, " (%s)", firing->binding);
    name_list_add(list, text_string(name));
}

void write_firing_name(Text *out, const Net *own, const TraceFiring *firing) {
    if (firing->net)
        text_format(out, "%s.", firing->net->name);
    text_add(out, (firing->net ? firing->net : own)->transitions[firing->transition].name);
}

static void write_step(Text *out, const Net *net, const Trace *trace, const TraceStep *step) {
    NameList list = {0};
    Text name = {0};
    VEC_EACH (firing, step->others)
        add_firing(&list, net, firing, &name);
    VEC_EACH (firing, *step)
        add_firing(&list, net, firing, &name);
    VEC_EACH (voice, step->sounding) {
        name.count = 0;
        text_format(&name, "%s sounds", net->piece->voices.items[*voice].name);
        name_list_add(&list, text_string(&name));
    }
    name.count = 0;
    if (trace->view == VIEW_PLAYED)
        text_format(&name, "  cycle %-7s ", rat_text(step->at).text);
    else
        text_format(&name, "  %3td. ", step - trace->steps.items + 1);
    name_list_write(out, text_string(&name), &list);
    VEC_FREE(name);
}

// A time bound can be missed while nothing happens.
static void write_quiet_end(Text *out, const Trace *trace) {
    Rat last = RAT_ZERO;
    VEC_EACH (step, trace->steps)
        last = step_is_empty(step) ? last : step->at;
    if (rat_less(last, trace->end))
        text_format(out, "      and so on to cycle %s\n", rat_text(trace->end).text);
}

void write_trace(Text *out, const Net *net, const Trace *trace) {
    write_short_trace(out, net, trace, STEPS_SHOWN);
}

void write_short_trace(Text *out, const Net *net, const Trace *trace, size_t most) {
    size_t total = 0, seen = 0;
    VEC_EACH (step, trace->steps)
        total += !step_is_empty(step);
    for (size_t i = 0; i < trace->steps.count; i++) {
        const TraceStep *step = &trace->steps.items[i];
        if (i + trace->loop_length == trace->steps.count)
            text_format(out, "      %sfor ever%s:\n", seen > 0 ? "and then, " : "",
                        trace->loop_grows       ? ", while tokens pile up"
                        : trace->loop_recolours ? ", while colours change"
                                                : "");
        if (step_is_empty(step))
            continue;
        if (seen < most / 2 || total - seen <= most / 2)
            write_step(out, net, trace, step);
        else if (seen == most / 2)
            text_format(out, "      … %zu more …\n", total - most);
        seen++;
    }
    bool rests = trace->loop_length > 0;
    for (size_t i = trace->steps.count - trace->loop_length; i < trace->steps.count; i++)
        rests &= step_is_empty(&trace->steps.items[i]);
    if (rests)
        text_add(out, "      nothing fires\n");
    if (trace->loop_length == 0 && trace->is_about_time)
        write_quiet_end(out, trace);
    if (trace->loop_length == 0 && !trace->leaves_out_net) {
        text_add(out, total > 0 ? "      which leaves " : "      at the start, with ");
        write_marking(out, &trace->reached, NAMES_SHOWN);
        text_add(out, "\n");
    }
    if (trace->partial)
        text_add(out, "      (the net's other parts play on meanwhile)\n");
}

void write_performer(Text *out, const Verdict *verdict) {
    if (verdict->performer)
        text_format(out, "    this depends on the performer, who may or may not %s `%s`\n",
                    verdict->performer->knob ? "turn the knob" : "put tokens into",
                    verdict->performer->name);
}

// One that has some of its tokens is nearer to the cause than one that has none.
static bool is_half_supplied(const Transition *transition, const Marking *marking) {
    for (uint32_t i = 0; i < transition->first_arc[ARC_INHIBITOR]; i++)
        if (marking->counts[transition->arcs[i].place] > 0)
            return true;
    return false;
}

void write_waiting(Text *out, const Marking *marking) {
    write_few_waiting(out, marking, WAITERS_SHOWN);
}

void write_few_waiting(Text *out, const Marking *marking, size_t most) {
    const Net *net = marking->net;
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t t = 0; t < net->transition_count; t++) {
            const Transition *transition = &net->transitions[t];
            if (is_half_supplied(transition, marking) == (pass == 1) || ++count > most)
                continue;
            text_format(out, "    `%s` ", transition->name);
            write_obstacles(out, transition, (Supply){marking, marking, NULL});
            text_add(out, "\n");
        }
    if (count > most)
        text_format(out, "    and %zu more wait too\n", count - most);
}
