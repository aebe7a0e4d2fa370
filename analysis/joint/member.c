// Prepares a member for stepping, once it is known what is needed of it.
#include "analysis/joint/joint.h"

#include "analysis/joint/rhythm.h"
#include "analysis/skeleton.h"

static void close_net(Joint *joint, Member *member) {
    const Net *net = member->net;
    Place *places = arena_copy(&joint->arena, net->places, net->place_count, sizeof *places);
    Transition *transitions =
        arena_copy(&joint->arena, net->transitions, net->transition_count, sizeof *transitions);
    Arc *never = ARENA_NEW(&joint->arena, Arc, 1);
    *never = (Arc){.kind = ARC_INHIBITOR, .weight = 0};
    member->closed = *net;
    member->closed.places = places;
    member->closed.transitions = transitions;
    for (uint32_t p = 0; p < net->place_count; p++) {
        places[p].feed = BLACK;
        places[p].input &= joint->setup.mode != JOINT_ONE_RUN &&
                           member->needed[member->subnets.of_place[p].subnet];
        never->place = places[p].input ? never->place : p;
    }
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (!member->needed[member->subnets.of_transition[t].subnet] && net->place_count > 0 &&
            !places[never->place].input)
            transition_disable(&transitions[t], &member->closed, never);
    member->stepper = (Stepper){
        .binder = {.net = &member->closed, .store = joint->search.store, .exploring = true},
        .listening = member->run != NULL};
}

static void count_for_formula(const Joint *joint, const Member *member, const Formula *formula,
                              int64_t *enough) {
    bool rising = false, falling = false;
    for (uint32_t i = 0; i < formula->term_count; i++) {
        rising |= formula->terms[i].factor > 0;
        falling |= formula->terms[i].factor < 0;
    }
    for (uint32_t i = 0; formula_names_places(formula) && i < formula->term_count; i++) {
        const FormulaTerm *term = &formula->terms[i];
        if (joint->members.items[joint_member_of(joint, formula, i)] == member)
            enough[term->index] = MAX_OF(
                enough[term->index], rising && falling ? TOKENS_MAX : llabs(formula->bound) + 1);
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        count_for_formula(joint, member, &formula->operands[i], enough);
}

static void find_counters(const Joint *joint, Member *member) {
    const Net *net = &member->closed;
    int64_t *enough = memory_copied(member->read_up_to, net->place_count, sizeof *enough);
    if (joint->setup.formula)
        count_for_formula(joint, member, joint->setup.formula, enough);
    // In one round, every transition may take its share.
    for (uint32_t t = 0; t < net->transition_count; t++)
        for (uint32_t i = 0; i < net->transitions[t].first_arc[ARC_OUTPUT]; i++) {
            const Arc *arc = &net->transitions[t].arcs[i];
            enough[arc->place] = arc->kind >= ARC_RESET
                                     ? TOKENS_MAX
                                     : MIN_OF(enough[arc->place] + arc->weight, TOKENS_MAX);
        }
    for (uint32_t p = 0; p < net->place_count; p++)
        if (enough[p] < TOKENS_MAX && net->places[p].capacity == NO_CAPACITY &&
            member->needed[member->subnets.of_place[p].subnet])
            VEC_PUSH(member->counters,
                     (Counter){p, MAX_OF(enough[p], net->places[p].final_count + 1)});
    free(enough);
}

// Whether no colour in it has a say in what fires, or in what is asked.
static bool colours_are_idle(const Joint *joint, const Member *member) {
    const Formula *formula = joint->setup.formula;
    if (member->run || (formula && formula_contains(formula, FORMULA_HAS, FORMULA_HAS)))
        return false;
    Net *skeleton = skeleton_new(&(Search){member->net, joint->search.store, .view = VIEW_PLAYED},
                                 KEEP_OPEN_ARCS);
    skeleton_free(skeleton);
    return skeleton != NULL;
}

static int by_place(const void *left, const void *right) {
    return COMPARE(((const JointPattern *)left)->index, ((const JointPattern *)right)->index);
}

void member_finish(Joint *joint, Member *member) {
    close_net(joint, member);
    if (joint->setup.slack > 0 && joint->setup.mode != JOINT_ONE_RUN && !member->net->controller)
        find_counters(joint, member);
    VEC_SORT(member->feeds, by_place);
    member->forgets_colours = joint->setup.colours == FED_COLOURS_FORGOTTEN &&
                              member->feeds.count > 0 && colours_are_idle(joint, member);
    VEC_EACH (feed, member->feeds)
        if (member->forgets_colours)
            feed->pattern = rhythm_alone(joint->search.store, feed->pattern);
    if (member->has_performer && member->net->rules.timing == TIMING_TIMED)
        joint->sampled_since = "the performer may put tokens into a timed net at any time, and "
                               "only some times were tried";
}

void member_free(Member *member) {
    run_free(member->run);
    stepper_free(&member->stepper);
    subnets_free(&member->subnets);
    VEC_FREE(member->feeds);
    VEC_FREE(member->sources);
    VEC_FREE(member->counters);
    VEC_FREE(member->read_places);
}
