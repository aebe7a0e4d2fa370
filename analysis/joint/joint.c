#include "analysis/joint/joint.h"

#include "analysis/joint/rhythm.h"
#include "analysis/run_report.h"

enum { FIRST_SLACK = 64 };

static bool has_feed(const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!value_is_black(net->places[p].feed) && !net->places[p].input)
            return true;
    return false;
}

bool space_needs_joint(const Space *space) {
    return search_is_joint(&space->search);
}

bool search_is_joint(const Search *search) {
    if (search->view != VIEW_PLAYED || search->feeds_open)
        return false;
    return (search->watched && !formula_is_local(search->watched)) ||
           (search->net->piece && has_feed(search->net));
}

size_t joint_member_of(const Joint *joint, const Formula *atom, size_t term) {
    const Net *net = formula_term_net(atom, term);
    for (size_t i = 0; net && i < joint->members.count; i++)
        if (joint->members.items[i]->net == net)
            return i;
    assert(!net);
    return joint->own;
}

bool joint_revise(Joint *joint) {
    joint->revised = true;
    return false;
}

bool joint_fall_back(Joint *joint, const char *why) {
    if (joint->revised)
        return false;
    assert(joint->setup.mode != JOINT_ONE_RUN);
    joint->setup.mode = joint->setup.mode == JOINT_SIMULATES ? JOINT_USES_RUNS : JOINT_ONE_RUN;
    joint->setup.why_one_run = why;
    joint->setup.lookback = joint->setup.period = RAT_ZERO;
    return joint_revise(joint);
}

Query joint_query(Joint *joint, Budget *budget) {
    Query query = performance_query(joint->performance, budget);
    query.runs = joint->runs;
    query.knobs = NULL;
    return query;
}

// A long loop is sought in earnest only when simulating its net has not served, and then with
// effort in proportion to the search's own.
Phase joint_phase_of(Joint *joint, Value pattern) {
    enum { STEPS_A_STATE = 20 };
    size_t states =
        joint->setup.has_simulated && !joint->setup.replaying
            ? effort_at_most(joint->search.effort, QUERY_STEPS_MAX / STEPS_A_STATE).markings
            : 0;
    Budget budget = {.steps_left = MAX_OF((int64_t)states * STEPS_A_STATE, RUN_GLANCE_STEPS)};
    Query query = joint_query(joint, &budget);
    return phase_of(&query, pattern, joint->sources);
}

static void add_phase(Joint *joint, JointPattern *pattern, Periodicity *all) {
    Phase phase = joint_phase_of(joint, pattern->pattern);
    pattern->reads_state = phase.reads_state;
    if (phase.out_of_step)
        joint_fall_back(joint, "a pattern plays a net that has choices at another speed or in "
                               "another order");
    *all = periodicity_together(*all, phase.periodicity);
}

// Where the patterns do not repeat, the other ways to look at them are tried in turn.
static void seek_period(Joint *joint) {
    JointSetup *setup = &joint->setup;
    bool has_dice_in_colours = false;
    VEC_EACH (member, joint->members)
        VEC_EACH (feed, (*member)->feeds)
            has_dice_in_colours |= node_traits(feed->pattern) &
                                   ~node_traits(rhythm_alone(joint->search.store, feed->pattern)) &
                                   TRAIT_RANDOM;
    if (has_dice_in_colours && setup->colours == FED_COLOURS_KEPT) {
        setup->colours = FED_COLOURS_FORGOTTEN;
        joint_revise(joint);
    } else if (setup->mode == JOINT_SIMULATES) {
        joint_fall_back(joint, NULL);
    } else if (!setup->has_simulated) {
        setup->mode = JOINT_SIMULATES;
        setup->has_simulated = true;
        joint_revise(joint);
    }
}

static void find_period(Joint *joint) {
    Periodicity all = periodicity_checked(periodicity_looping(joint->setup.period));
    VEC_EACH (member, joint->members)
        VEC_EACH (feed, (*member)->feeds)
            add_phase(joint, feed, &all);
    VEC_EACH (voice, joint->voices)
        add_phase(joint, voice, &all);
    if (joint->setup.replaying)
        return;
    joint->repeat = (Repeat){
        all.kind, rat_max(all.always ? RAT_ZERO : all.from, search_start_time(&joint->search)),
        all.period};
    if (all.kind == REPEAT_UNKNOWN && !joint->revised)
        seek_period(joint);
}

static void pattern_free(JointPattern *pattern) {
    key_set_free(&pattern->cycles);
    VEC_EACH (onsets, pattern->onsets)
        VEC_FREE(*onsets);
    VEC_FREE(pattern->onsets);
}

// Leaves only the search, the setup and the performance.
static void dismiss(Joint *joint) {
    VEC_EACH (member, joint->members) {
        VEC_EACH (feed, (*member)->feeds)
            pattern_free(feed);
        member_free(*member);
    }
    VEC_EACH (voice, joint->voices)
        pattern_free(voice);
    VEC_FREE(joint->members);
    VEC_FREE(joint->voices);
    key_set_free(&joint->carried);
    VEC_FREE(joint->carried_as);
    VEC_FREE(joint->onsets);
    arena_free(&joint->arena);
    *joint = (Joint){joint->search, joint->setup, .performance = joint->performance};
}

void joint_rebuild(Joint *joint) {
    do {
        joint->setup.revisions += joint->revised;
        dismiss(joint);
        joint_gather(joint);
        if (joint->revised)
            continue;
        VEC_EACH (member, joint->members) {
            member_finish(joint, *member);
            joint->has_feeds |= (*member)->feeds.count > 0;
        }
        if (joint->setup.mode == JOINT_ONE_RUN)
            joint->sampled_since = joint->setup.why_one_run;
        else
            find_period(joint);
    } while (joint->revised);
}

static Rat common_unit(const Formula *formula, Rat unit) {
    if (formula->within.num > 0)
        unit = rat_common_unit(unit, formula->within);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        unit = common_unit(&formula->operands[i], unit);
    return unit;
}

// With one time bound, a formula changes its truth at most once between two instants, so the two
// ends of that gap show all. With more, it is constant only between the multiples of a unit that
// divides every bound and every instant.
static JointSetup first_setup(const Search *search) {
    const Formula *formula = search->watched;
    return (JointSetup){.formula = formula,
                        .colours = search->keep_fed_colours ? FED_COLOURS_NEEDED : FED_COLOURS_KEPT,
                        .period = RAT_ZERO,
                        .lookback = RAT_ZERO,
                        .tick = formula && formula_count_bounds(formula) > 1
                                    ? common_unit(formula, RAT_ONE)
                                    : RAT_INVALID,
                        .slack = FIRST_SLACK};
}

void joint_open(Joint *joint, const Search *search, const JointSetup *setup) {
    const Piece *piece = search->net->piece;
    *joint = (Joint){*search, setup ? *setup : first_setup(search),
                     .performance = search->playing ? search->playing
                                    : piece         ? performance_new(piece)
                                                    : NULL};
    joint_rebuild(joint);
}

void joint_close(Joint *joint) {
    dismiss(joint);
    if (!joint->search.playing)
        performance_free(joint->performance);
}
