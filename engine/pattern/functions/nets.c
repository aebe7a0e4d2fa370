// The methods of a net.
#include "engine/pattern/nodes/nets.h"

#include "engine/pattern/functions/function.h"

static Value build_emits(const Checked *call) {
    static const char *const modes[] = {"free", NULL};
    bool is_free = call->count > 0 && choice_of(call, 0, modes) == 0;
    return net_sound(call->maker, call->subject, NODE_EMITS, is_free ? CARRY_FREE : CARRY_FIT);
}

static Value build_unfold(const Checked *call) {
    static const char *const modes[] = {
        [CARRY_FREE] = "free", [CARRY_RESTART] = "restart", [CARRY_SQUEEZE] = "squeeze", NULL};
    return net_sound(call->maker, call->subject, NODE_UNFOLD,
                     call->count > 0 ? choice_of(call, 0, modes) : CARRY_FREE);
}

static Value build_only(const Checked *call) {
    return net_value_filtered(call->maker, call->subject, call->function->variant, call->arguments,
                              call->spans, call->count);
}

static Value build_running(const Checked *call) {
    Value net = call->count > 0 ? build_only(call) : call->subject;
    return node_make(call->maker, call->function->node, &net, 1);
}

static Value place_of(const Checked *call) {
    return value_int(
        net_value_place(call->maker, call->subject, call->arguments[0], argument_span(call, 0)));
}

// `ramp` is the argument that names one, or 0.
static Value count_signal(const Checked *call, Value place, size_t ramp) {
    static const char *const ramps[] = {"linear", "smooth", NULL};
    if (ramp == 0)
        return NODE(call->maker, TOKENS, call->subject, call->arguments[0], place);
    Value eases = value_bool(choice_of(call, ramp, ramps) == 1);
    return NODE(call->maker, RAMP, call->subject, call->arguments[0], place, eases);
}

static Value build_signal(const Checked *call) {
    return count_signal(call, place_of(call), call->count - 1);
}

static Value full_of(const Checked *call, Value place, size_t argument) {
    Maker *maker = call->maker;
    const char *name = value_string(call->arguments[0]);
    Value full = argument > 0 ? numbers_of(maker, call->function, call->arguments[argument],
                                           argument_span(call, argument))
                              : net_fact(call->subject, NET_CAPACITIES).object->items[place.num];
    if (value_is_black(full))
        return maker_fail(maker, NOWHERE,
                          "place '%s' has no capacity: give it one with ^8, or say what is full, "
                          "as in level('%s', 8)",
                          name, name);
    if (value_is_numeric(full) && value_double(full) <= 0)
        return refuse_value(maker, call->function, "a full count above zero", full,
                            argument_span(call, argument), NULL);
    return full;
}

static Value build_level(const Checked *call) {
    Maker *maker = call->maker;
    Value place = place_of(call);
    if (maker->failed)
        return place;
    size_t ramp = 0, full = 0;
    for (size_t i = 1; i < call->count; i++)
        *(value_is(plain_of(call->arguments[i]), VALUE_TEXT) || full > 0 ? &ramp : &full) = i;
    Value count = count_signal(call, place, ramp);
    Value share = combined(maker, count, full_of(call, place, full), ARITHMETIC_DIV);
    return combined(maker, share, value_int(1), ARITHMETIC_MIN);
}

static Value build_gate(const Checked *call) {
    return NODE(call->maker, GATE, call->subject, call->arguments[0], place_of(call),
                call->count > 1 ? call->arguments[1] : value_int(1));
}

static Value build_during(const Checked *call) {
    Value gate = call->arguments[0];
    if (!node_is(gate, NODE_GATE) || !value_is(gate.object->items[3], VALUE_NUMBER))
        return maker_fail(call->maker, argument_span(call, 0),
                          "'during' takes a net's gate, as in during(song.gate('chorus'))");
    return NODE(call->maker, DURING, call->subject, gate);
}

// clang-format off
static const Function functions[] = {
    {{"emits"}, "['free']", "?t", build_emits,
     "What each firing emits; with 'free', emitted patterns run in absolute time.",
     "drums.emits()", .subject = SUBJECT_NET},
    {{"unfold"}, "['restart' or 'squeeze']", "?t", build_unfold,
     "The first pattern that each firing took, for as long as the firing lasts.",
     "song.unfold('restart')", .subject = SUBJECT_NET},
    {{"firings"}, "", "", build_node,
     "An event for each firing, holding the transition's name.",
     "s(\"hh\").struct(drums.firings())", .subject = SUBJECT_NET, .node = NODE_FIRINGS},
    {{"colours", "colors"}, "", "", build_node,
     "The first colour that each firing took.",
     "tune.colours()", .subject = SUBJECT_NET, .node = NODE_COLOURS},
    {{"only"}, "transition…", "t*", build_only,
     "The net with just these transitions heard; `*` stands for anything.",
     "drums.only('kick.*').emits()", .subject = SUBJECT_NET, .variant = true},
    {{"except"}, "transition…", "t*", build_only,
     "The net with these transitions not heard.",
     "drums.except('kick.*').emits()", .subject = SUBJECT_NET},
    {{"signal"}, "place, ['linear' or 'smooth']", "t?t", build_signal,
     "A signal of a place's tokens, in steps or ramped.",
     "s(\"hh*8\").speed(build.signal('tension').add(1))", .subject = SUBJECT_NET},
    {{"level"}, "place, [full], ['linear' or 'smooth']", "t?vv", build_level,
     "A place's tokens over its capacity, or over `full`, from 0 to 1.",
     "s(\"hh*8\").cutoff(build.level('tension').rangex(200, 8000))", .subject = SUBJECT_NET},
    {{"gate"}, "place, [least]", "t?n", build_gate,
     "1 while a place holds a token, or at least so many, else 0.",
     "s(\"hh*8\").mask(song.gate('chorus'))", .subject = SUBJECT_NET},
    {{"during"}, "gate", "p", build_during,
     "Plays the pattern while a net's gate is open, from its own top each time.",
     "note(\"<0 3 5 7>\").during(song.gate('chorus'))", .subject = SUBJECT_PATTERN},
    {{"active"}, "transition…", "?t*", build_running,
     "1 while one of these transitions is firing, else 0.",
     "s(\"hh*8\").mask(song.active('sing').not())",
     .subject = SUBJECT_NET, .node = NODE_ACTIVE, .variant = true},
    {{"progress"}, "transition…", "?t*", build_running,
     "Rises from 0 to 1 across each firing of these transitions; 0 between.",
     "s(\"hh*8\").pan(song.progress('sing'))",
     .subject = SUBJECT_NET, .node = NODE_PROGRESS, .variant = true},
};
// clang-format on

TOPIC(nets, "Nets as patterns", functions);
