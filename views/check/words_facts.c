// The sections of the report that state facts: each view, soundness and the invariants.
#include "engine/net/marking_text.h"
#include "views/check/words.h"

enum { INVARIANTS_SHOWN = 8, TERMS_SHOWN = 10, COLOURED_PLACES_SHOWN = 12, PLACES_SHOWN = 12 };

static const char *answer_word(Answer answer) {
    return answer == ANSWER_UNKNOWN ? "unknown" : answer == ANSWER_YES ? "yes" : "no";
}

static void write_bounds(Text *out, const Net *net, const SpaceReport *space) {
    NameList bounds = {0}, unbounded = {0};
    Text bound = {0};
    for (uint32_t p = 0; p < net->place_count; p++) {
        const PlaceFacts *facts = &space->places[p];
        if (facts->unbounded == ANSWER_YES)
            name_list_add(&unbounded, net->places[p].name);
        if (!facts->most_exact || facts->most <= 1)
            continue;
        bound.count = 0;
        text_format(&bound, "%s ", net->places[p].name);
        if (facts->exact && facts->least == facts->most)
            text_format(&bound, "%lld", (long long)facts->most);
        else if (facts->exact)
            text_format(&bound, "%lld..%lld", (long long)facts->least, (long long)facts->most);
        else
            text_format(&bound, "up to %lld", (long long)facts->most);
        name_list_add(&bounds, text_string(&bound));
    }
    VEC_FREE(bound);
    name_list_write(out, "grows without limit: ", &unbounded);
    name_list_write(out, "holds more than one token: ", &bounds);
}

static void write_colours(Text *out, const Net *net, const SpaceReport *space) {
    Text text = {0};
    for (size_t i = 0, shown = 0; i < space->colours.count && shown < COLOURED_PLACES_SHOWN;
         shown++) {
        uint32_t place = space->colours.items[i].place;
        NameList list = {0};
        for (; i < space->colours.count && space->colours.items[i].place == place; i++) {
            text.count = 0;
            if (space->colours.items[i].most > 1)
                text_format(&text, "%lld*", (long long)space->colours.items[i].most);
            write_colour(&text, space->colours.items[i].colour);
            name_list_add(&list, text_string(&text));
        }
        text.count = 0;
        text_format(&text, "`%s` can hold: ", net->places[place].name);
        name_list_write(out, text_string(&text), &list);
    }
    VEC_FREE(text);
}

static void write_transitions(Text *out, const Net *net, const SpaceReport *space) {
    static const char *const LABELS[] = {
        [FAIRNESS_NONE] = "can be put off for ever: ",
        [FAIRNESS_JUST] = "just (fires if it stays enabled): ",
        [FAIRNESS_FAIR] = "fair (fires if enabled again and again): ",
        [FAIRNESS_IMPARTIAL] = "impartial (fires on every endless route): ",
    };
    NameList never = {0}, live = {0}, by_fairness[COUNT_OF(LABELS)] = {0};
    bool all_live = report_is_live(space, net) == ANSWER_YES;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const TransitionFacts *facts = &space->transitions[t];
        if (facts->fires == ANSWER_NO)
            name_list_add(&never, net->transitions[t].name);
        if (facts->live == ANSWER_YES && !all_live)
            name_list_add(&live, net->transitions[t].name);
        if (facts->fairness != FAIRNESS_UNKNOWN && facts->fires == ANSWER_YES &&
            space->can_cycle == ANSWER_YES)
            name_list_add(&by_fairness[facts->fairness], net->transitions[t].name);
    }
    name_list_write(out, "never fires: ", &never);
    name_list_write(out, "live (can always fire again): ", &live);
    for (Fairness fairness = FAIRNESS_IMPARTIAL; fairness > FAIRNESS_UNKNOWN; fairness--)
        name_list_write(out, LABELS[fairness], &by_fairness[fairness]);
}

void write_view_section(Text *out, const Findings *findings, View view) {
    const SpaceReport *space = &findings->views[view].space;
    const Net *net = findings->net;
    text_format(out, "  Under %s (%s): ", view_name(view),
                view == VIEW_PLAYED ? "every performance" : "any order of firings");
    write_counts(out, space, view);
    text_format(out, "\n    deadlock: %s; safe: %s; live: %s; reversible: %s",
                answer_word(findings->views[view].deadlock.answer),
                answer_word(report_is_safe(space, net)), answer_word(report_is_live(space, net)),
                answer_word(space->reversible));
    if (space->ends_counted && space->reversible == ANSWER_NO &&
        mpz_fits_slong_p(space->home_markings))
        text_format(out, "; home markings: %ld", mpz_get_si(space->home_markings));
    text_add(out, "\n");
    write_bounds(out, net, space);
    write_colours(out, net, space);
    // With one performance, the run has said all this.
    if (view == VIEW_ORDERS || net->rules.conflict == CONFLICT_RANDOM)
        write_transitions(out, net, space);
}

static void write_invariant(Text *out, const Net *net, InvariantKind kind, Invariant invariant) {
    mpz_t total, weight;
    mpz_inits(total, weight, NULL);
    text_add(out, "    ");
    for (size_t i = 0; i < invariant.count; i++) {
        const InvariantTerm *term = &invariant.items[i];
        if (term->digits)
            mpz_set_str(weight, term->digits, 10);
        else
            mpz_set_si(weight, term->weight);
        if (kind == P_INVARIANTS)
            mpz_addmul_ui(total, weight, (unsigned long)net->places[term->node].initial_count);
        if (i >= TERMS_SHOWN)
            continue;
        text_add(out, i > 0 ? " + " : "");
        if (term->digits)
            text_format(out, "%s*", term->digits);
        else if (term->weight > 1)
            text_format(out, "%lld*", (long long)term->weight);
        text_add(out, node_name(net, kind == P_INVARIANTS, term->node));
    }
    if (invariant.count > TERMS_SHOWN)
        text_format(out, " + %zu more", invariant.count - TERMS_SHOWN);
    char *digits = mpz_get_str(NULL, 10, total);
    text_format(out, kind == P_INVARIANTS ? " = %s\n" : "\n", digits);
    free(digits);
    mpz_clears(total, weight, NULL);
}

static void write_invariants(Text *out, const Findings *findings, InvariantKind kind) {
    const Invariants *invariants = &findings->invariants[kind];
    text_format(out, "  %s%zu %s-invariant%s (%s)%s\n", invariants->complete ? "" : "At least ",
                invariants->count, kind == P_INVARIANTS ? "P" : "T", plural(invariants->count),
                kind == P_INVARIANTS      ? "sums of tokens that never change"
                : findings->net->coloured ? "firings that together change no count"
                                          : "firings that together change nothing",
                invariants->complete ? "" : "; the list was cut");
    for (size_t i = 0; i < MIN_OF(invariants->count, INVARIANTS_SHOWN); i++)
        write_invariant(out, findings->net, kind, invariants->items[i]);
    if (invariants->count > INVARIANTS_SHOWN)
        text_format(out, "    and %zu more\n", invariants->count - INVARIANTS_SHOWN);
}

void write_invariants_section(Text *out, const Findings *findings) {
    write_invariants(out, findings, T_INVARIANTS);
    write_invariants(out, findings, P_INVARIANTS);
    NameList testing = {0};
    for (uint32_t t = 0; t < findings->net->transition_count; t++) {
        const Transition *transition = &findings->net->transitions[t];
        if (arc_count(transition, ARC_READ) + arc_count(transition, ARC_INHIBITOR) > 0)
            name_list_add(&testing, transition->name);
    }
    name_list_write(out, "Invariants cannot see the read and inhibitor arcs of: ", &testing);
}

static void write_condition(Text *out, const Soundness *soundness, const char *label,
                            const char *offence, const Condition *condition) {
    text_format(out, "    %s: %s", label, answer_word(condition->holds));
    if (condition->count > 0)
        text_format(out, "; %s%zu marking%s %s, such as", soundness->complete ? "" : "at least ",
                    condition->count, plural(condition->count), offence);
    text_add(out, "\n");
    for (size_t i = 0; i < condition->routes.count; i++) {
        if (i == 0) {
            write_trace(out, soundness->net, condition->routes.items);
            continue;
        }
        text_add(out, "      or ");
        write_marking(out, &condition->routes.items[i].reached, PLACES_SHOWN);
        text_add(out, "\n");
    }
}

static void write_nodes(Text *out, const Net *net, const char *label, bool places,
                        const Indices *nodes) {
    NameList list = {0};
    VEC_EACH (node, *nodes)
        name_list_add(&list, node_name(net, places, *node));
    name_list_write(out, label, &list);
}

void write_soundness_section(Text *out, const Findings *findings) {
    const Soundness *soundness = &findings->soundness;
    const Net *net = soundness->net;
    text_format(out, "  Sound, under orders: %s\n", answer_word(soundness->sound));
    if (soundness->assumed_source != NO_INDEX)
        text_format(out, "    the net has no tokens, so it starts with one on its source, `%s`\n",
                    net->places[soundness->assumed_source].name);
    NameList sinks = {0};
    for (uint32_t p = 0; soundness->assumed_final && p < net->place_count; p++)
        if (net->places[p].final_count > 0)
            name_list_add(&sinks, net->places[p].name);
    if (soundness->assumed_final && sinks.count == 0)
        text_add(out, "    it has no final marking and no sink, so it must end with no tokens\n");
    name_list_write(out, "it has no final marking, so it must end with one token on: ", &sinks);
    write_nodes(out, net, "grows without limit, so tokens can be left over: ", true,
                &soundness->unbounded);
    write_condition(out, soundness, "it can always still end", "cannot", &soundness->can_end);
    write_condition(out, soundness, "it ends with nothing left over", "with tokens to spare",
                    &soundness->ends_cleanly);
    text_format(out, "    every transition can fire: %s\n", answer_word(soundness->all_fire));
    write_nodes(out, net, "never fires: ", false, &soundness->never_fire);
}
