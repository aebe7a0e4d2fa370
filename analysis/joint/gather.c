// Finds who takes part in a joint, working back from what the question names.
#include "analysis/joint/joint.h"

#include "analysis/joint/rhythm.h"
#include "engine/pattern/nodes/nets.h"
#include "engine/piece/dependencies.h"

typedef struct {
    Joint *joint;
    Member *listener; // whose feed is being read; NULL for a voice
} PatternReader;

static void classify(Joint *joint, uint32_t index, bool *classified) {
    const Net *net = joint->search.net->piece->nets.items[index];
    if (classified[index])
        return;
    classified[index] = true;
    bool chooses = net_has_choices(net) || joint->setup.mode == JOINT_SIMULATES, endless = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        endless |= (node_traits(net->places[p].feed) & TRAIT_RANDOM) != 0;
    Indices heard = nets_heard_by(net);
    VEC_EACH (source, heard) {
        classify(joint, *source, classified);
        chooses |= joint->sources[*source] == NET_IN_STATE;
        endless |= joint->sources[*source] == NET_NEVER_LOOPS;
    }
    VEC_FREE(heard);
    joint->sources[index] = chooses && joint->setup.mode != JOINT_ONE_RUN ? NET_IN_STATE
                            : endless                                     ? NET_NEVER_LOOPS
                                                                          : NET_FROM_RUN;
}

static void classify_nets(Joint *joint, const Piece *piece) {
    bool *classified = NEW(bool, piece->nets.count);
    joint->sources = ARENA_NEW(&joint->arena, NetSource, piece->nets.count);
    joint->runs = ARENA_NEW(&joint->arena, Run *, piece->nets.count);
    for (uint32_t net = 0; net < piece->nets.count; net++) {
        classify(joint, net, classified);
        joint->runs[net] = performance_run(joint->performance, net);
    }
    free(classified);
}

static Member *member_for(Joint *joint, const Net *net) {
    VEC_EACH (member, joint->members)
        if ((*member)->net == net)
            return *member;
    uint32_t index = net->piece ? piece_find_net(net->piece, net->name) : NO_INDEX;
    Member *member = ARENA_NEW(&joint->arena, Member, 1);
    *member = (Member){
        .net = net,
        .index = index != NO_INDEX && net->piece->nets.items[index] == net ? index : NO_INDEX,
        .subnets = subnets_performed(net),
        .hears = ARENA_NEW(&joint->arena, uint8_t, net->transition_count),
        .read_up_to = ARENA_NEW(&joint->arena, int64_t, net->place_count)};
    member->needed = ARENA_NEW(&joint->arena, bool, member->subnets.count);
    VEC_PUSH(joint->members, member);
    return member;
}

static void note_reader(void *context, const Object *node, bool values_matter);

static void need_subnet(Joint *joint, Member *member, size_t index) {
    if (member->needed[index])
        return;
    member->is_needed = member->needed[index] = true;
    // Kept rules are about the whole net.
    for (size_t other = 0; member->net->controller && other < member->subnets.count; other++)
        need_subnet(joint, member, other);
    const Subnet *subnet = &member->subnets.items[index];
    for (uint32_t i = 0; i < subnet->net->place_count; i++) {
        const Place *place = &subnet->net->places[i];
        bool poked = place->input && joint->setup.mode != JOINT_ONE_RUN;
        member->has_performer |= poked && subnet->net->transition_count > 0;
        if (poked || value_is_black(place->feed))
            continue;
        VEC_PUSH(member->feeds, (JointPattern){.pattern = place->feed, subnet->places[i]});
        pattern_each_reader(place->feed, true, note_reader, &(PatternReader){joint, member});
    }
}

static void need_whole(Joint *joint, Member *member) {
    for (size_t subnet = 0; subnet < member->subnets.count; subnet++)
        need_subnet(joint, member, subnet);
}

static void note_count_reader(Joint *joint, Member *member, const Object *node) {
    uint32_t place = (uint32_t)node->items[2].num;
    bool is_gate = node->op == NODE_GATE && value_is(node->items[3], VALUE_NUMBER);
    if (member->net->places[place].input)
        joint_fall_back(joint, "a pattern reads an `!input` place, which is the performer's");
    if (member->read_up_to[place] == 0)
        VEC_PUSH(member->read_places, place);
    member->read_up_to[place] = MAX_OF(MAX_OF(member->read_up_to[place], 1),
                                       is_gate ? rat_ceil(value_rat(node->items[3])) : TOKENS_MAX);
    need_subnet(joint, member, member->subnets.of_place[place].subnet);
}

// What the node can hear of a transition's firings.
static unsigned hearing_of(const Object *node, const Net *net, const Transition *transition) {
    bool takes_colour = false;
    ARCS_EACH (arc, transition, ARC_INPUT)
        takes_colour |= net->places[arc->place].coloured;
    unsigned freely = node->count > 1 && node->items[1].num == CARRY_FREE ? HEARS_FREELY : 0;
    switch (node->op) {
    case NODE_EMITS:
        return transition->settings.emit ? HEARS_EMIT | freely : 0;
    case NODE_UNFOLD:
        return takes_colour ? HEARS_PATTERN | freely : 0;
    case NODE_COLOURS:
        return takes_colour ? HEARS_COLOUR : 0;
    default:
        return HEARS_TIMES;
    }
}

static bool may_sound_early(const Transition *transition) {
    const Expr *delay = transition->settings.delay;
    return delay && (delay->kind != EXPR_CONSTANT || delay->constant.num < 0);
}

static void note_firing_reader(Joint *joint, Member *member, const Object *node, bool values) {
    for (uint32_t t = 0; t < member->net->transition_count; t++) {
        const Transition *transition = &member->net->transitions[t];
        unsigned hearing = hearing_of(node, member->net, transition);
        if (hearing == 0 || !net_value_hears(node->items[0], t))
            continue;
        if (may_sound_early(transition))
            joint_fall_back(joint, "a `delay` may sound a firing before the net has chosen it");
        member->hears[t] |= (uint8_t)(hearing | (values ? HEARS_VALUES : 0));
        need_subnet(joint, member, member->subnets.of_transition[t].subnet);
    }
}

static void note_reader(void *context, const Object *node, bool values_matter) {
    const PatternReader *reader = context;
    Joint *joint = reader->joint;
    if (!(node_types[node->op]->traits & TRAIT_NET)) {
        // To a feed every knob is at zero.
        if (!reader->listener)
            joint->sampled_since = "a knob decides when a voice sounds, and the knobs were left "
                                   "at zero";
        return;
    }
    uint32_t index = net_value_index(node->items[0]);
    if (joint->sources[index] != NET_IN_STATE)
        return;
    Member *member = member_for(joint, joint->search.net->piece->nets.items[index]);
    if (reader->listener)
        VEC_PUSH(reader->listener->sources, index);
    if (!member->run) {
        member->recorded = *member->net;
        member->run = joint->runs[index] =
            run_new(&member->recorded, joint->search.store, (Feeder){0});
    }
    if (node->op == NODE_TOKENS || node->op == NODE_GATE || node->op == NODE_RAMP)
        note_count_reader(joint, member, node);
    else
        note_firing_reader(joint, member, node, values_matter);
}

static void need_voice(Joint *joint, uint32_t index) {
    VEC_EACH (voice, joint->voices)
        if (voice->index == index)
            return;
    Value rhythm =
        rhythm_alone(joint->search.store, joint->search.net->piece->voices.items[index].pattern);
    VEC_PUSH(joint->voices, (JointPattern){.pattern = rhythm, index});
    pattern_each_reader(rhythm, false, note_reader, &(PatternReader){joint, NULL});
}

static bool touches_fed_place(const Net *net, const Transition *transition) {
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++)
        if (!value_is_black(net->places[transition->arcs[i].place].feed))
            return true;
    return false;
}

static void need_node(Joint *joint, const Formula *atom, size_t i) {
    const FormulaTerm *term = &atom->terms[i];
    const Net *net = formula_term_net(atom, i) ? formula_term_net(atom, i) : joint->search.net;
    Member *member = member_for(joint, net);
    bool is_place = formula_names_places(atom);
    member->is_named = true;
    member->shows_arrivals |= is_place ? !value_is_black(net->places[term->index].feed)
                                       : atom->kind == FORMULA_ENABLED &&
                                             touches_fed_place(net, &net->transitions[term->index]);
    need_subnet(
        joint, member,
        (is_place ? member->subnets.of_place : member->subnets.of_transition)[term->index].subnet);
}

static void need_named(Joint *joint, const Formula *formula) {
    if (formula->kind == FORMULA_DEAD || formula->kind == FORMULA_FINAL) {
        joint->members.items[0]->is_named = true;
        need_whole(joint, joint->members.items[0]);
    }
    for (uint32_t i = 0; i < formula->term_count; i++)
        if (formula->kind == FORMULA_SOUNDS)
            need_voice(joint, formula->terms[i].index);
        else
            need_node(joint, formula, i);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        need_named(joint, &formula->operands[i]);
}

// No voice sounds once this net has ended.
static Member *need_ending(Joint *joint, const Piece *piece) {
    if (!joint->hears_end || !piece || piece->end_net == NO_INDEX ||
        joint->setup.mode == JOINT_ONE_RUN)
        return NULL;
    Member *member = member_for(joint, piece->nets.items[piece->end_net]);
    need_whole(joint, member);
    size_t moving = 0;
    VEC_EACH (subnet, member->subnets)
        moving += subnet->net->transition_count > 0;
    // Each subnet ends when it first rests, even if tokens from outside then start it again.
    if (moving > 1 && (member->has_performer || member->feeds.count > 0))
        joint_fall_back(joint, "the `!end` net has several parts and takes tokens from outside");
    return member;
}

static size_t position_of(const Joint *joint, uint32_t net) {
    size_t position = 0;
    while (joint->members.items[position]->index != net)
        position++;
    return position;
}

// The first `placed` members are in order. Nets do not feed each other in a circle.
static void place_after_sources(Joint *joint, Member *member, size_t *placed) {
    Member **members = joint->members.items;
    for (size_t i = 0; i < *placed; i++)
        if (members[i] == member)
            return;
    VEC_EACH (source, member->sources) {
        place_after_sources(joint, members[position_of(joint, *source)], placed);
        *source = (uint32_t)position_of(joint, *source);
    }
    size_t at = *placed;
    while (members[at] != member)
        at++;
    members[at] = members[*placed];
    members[(*placed)++] = member;
}

void joint_gather(Joint *joint) {
    const Piece *piece = joint->search.net->piece;
    const Formula *formula = joint->setup.formula;
    if (piece)
        classify_nets(joint, piece);
    Member *own = member_for(joint, joint->search.net);
    if (formula) {
        need_named(joint, formula);
    } else {
        own->is_named = own->shows_arrivals = true;
        need_whole(joint, own);
    }
    joint->hears_end = formula && formula_contains(formula, FORMULA_SOUNDS, FORMULA_ENDED);
    const Member *ending = need_ending(joint, piece);
    for (size_t placed = 0; placed < joint->members.count;)
        place_after_sources(joint, joint->members.items[placed], &placed);
    joint->ending = SIZE_MAX;
    for (size_t i = 0; i < joint->members.count; i++) {
        joint->own = joint->members.items[i] == own ? i : joint->own;
        joint->ending = joint->members.items[i] == ending ? i : joint->ending;
    }
}
