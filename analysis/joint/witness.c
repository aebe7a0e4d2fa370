#include "analysis/joint/witness.h"

#include "analysis/joint/explorer.h"
#include "analysis/joint/start.h"

typedef struct {
    Trace *trace;
    const Joint *joint;
} TraceMaker;

static bool add_step(void *context, const JointMove *move) {
    const TraceMaker *maker = context;
    const Joint *joint = maker->joint;
    size_t own = move->members[joint->own].fired.count, all = 0;
    bool forgets = false;
    for (size_t i = 0; i < joint->members.count; i++) {
        all += move->members[i].fired.count;
        forgets |= joint->members.items[i]->forgets_colours;
    }
    // With colours a round may have more outcomes, of which any with these firings will do.
    TraceStep *step = trace_add_step(maker->trace, own, forgets ? ANY_OUTCOME : move->choice);
    step->others.items = ARENA_NEW(&maker->trace->arena, TraceFiring, all - own);
    step->count = 0;
    for (size_t i = 0; i < joint->members.count; i++)
        VEC_EACH (firing, move->members[i].fired)
            if (i == joint->own)
                step->items[step->count++].transition = firing->transition;
            else
                step->others.items[step->others.count++] =
                    (TraceFiring){.transition = firing->transition, joint->members.items[i]->net};
    step->sounding =
        (IndexSlice){ARENA_COPY_VEC(&maker->trace->arena, move->sounding), move->sounding.count};
    return true;
}

Trace joint_trace_along(Space *space, const Indices *states, size_t loop_from) {
    const Joint *joint = space_joint(space);
    Trace trace = {.exists = true,
                   .view = VIEW_PLAYED,
                   .loop_grows = space->abstracted,
                   .loop_recolours = joint->setup.colours == FED_COLOURS_FORGOTTEN,
                   .lingers = space_time_into_gap(space, VEC_LAST(*states))};
    JointSetup setup = joint->setup;
    setup.replaying = true;
    setup.slack = 0;
    setup.colours = FED_COLOURS_NEEDED;
    trace.joint = arena_copy(&trace.arena, &setup, 1, sizeof setup);
    for (size_t i = 1; i < states->count; i++) {
        Edges edges = space_edges(space, states->items[i - 1]);
        size_t edge = 0;
        while (edges.items[edge].target != states->items[i])
            edge++;
        bool is_step = space_visit_move(space, states->items[i - 1], edge, add_step,
                                        &(TraceMaker){&trace, joint});
        trace.loop_length += is_step && loop_from != NO_INDEX && i > loop_from;
    }
    const Member *own = joint->members.items[joint->own];
    trace.is_about_time = setup.formula && !formula_is_local(setup.formula);
    trace.leaves_out_net = !own->is_named;
    for (size_t i = 0; own->is_named && i < own->subnets.count; i++)
        trace.partial |= !own->needed[i] && own->subnets.items[i].net->transition_count > 0;
    if (!joint_trace_replay(&trace, &space->search))
        trace_free(&trace);
    return trace;
}

typedef struct {
    Trace *trace;
    Joint joint;
    JointStepper stepper;
    JointState state, scratch;
    TraceStep *step;
    Bytes key;
    bool taken;
    Recording *recordings; // for each member, if they are wanted
} JointReplay;

// The step's firings of each member in turn.
static TraceFiring *firings_of(const JointReplay *replay, size_t member, size_t *others) {
    size_t first = *others;
    if (member == replay->joint.own)
        return replay->step->items;
    *others += replay->stepper.members[member].fired.count;
    return replay->step->others.items + first;
}

static bool is_wanted(const JointReplay *replay, const JointMove *move) {
    const TraceStep *step = replay->step;
    size_t all = 0, others = 0;
    for (size_t i = 0; i < replay->joint.members.count; i++)
        all += move->members[i].fired.count;
    if ((step->choice != ANY_OUTCOME && step->choice != move->choice) ||
        move->members[replay->joint.own].fired.count != step->count ||
        all != step->count + step->others.count || move->sounding.count != step->sounding.count)
        return false;
    for (size_t i = 0; i < replay->joint.members.count; i++) {
        const TraceFiring *wanted = firings_of(replay, i, &others);
        VEC_EACH (firing, move->members[i].fired) {
            if (wanted->transition != firing->transition ||
                (wanted->net && wanted->net != replay->joint.members.items[i]->net))
                return false;
            wanted++;
        }
    }
    for (size_t i = 0; i < move->sounding.count; i++)
        if (move->sounding.items[i] != step->sounding.items[i])
            return false;
    return true;
}

static bool describe(JointReplay *replay, const JointMove *move) {
    bool described = true;
    for (size_t i = 0, others = 0; i < replay->joint.members.count; i++) {
        State *state = &replay->scratch.members[i].state;
        Stepper by_hand = {
            .binder = {.net = state->net, .store = replay->joint.search.store, .exploring = true}};
        state_assign(state, &move->members[i].before_round->state);
        described &=
            trace_describe_round(replay->trace, firings_of(replay, i, &others),
                                 move->members[i].fired.count, replay->step->at, state, &by_hand);
        stepper_free(&by_hand);
    }
    return described;
}

static void record(JointReplay *replay, const JointMove *move) {
    Rat at = replay->step->at;
    for (size_t i = 0; i < replay->joint.members.count; i++) {
        Recording *recording = &replay->recordings[i];
        const Marking *before = &replay->state.members[i].state.present,
                      *after = &move->after[i]->state.present;
        VEC_EACH (firing, move->members[i].fired)
            recording_add_firing(recording, firing_moved(*firing, at));
        for (uint32_t p = 0; p < after->net->place_count; p++)
            if (after->counts[p] != before->counts[p])
                VEC_PUSH(recording->changes, (CountChange){at, p, after->counts[p]});
        if (i == replay->joint.ending && move->clock.ended && !rat_valid(recording->ended_at))
            recording->ended_at = at;
    }
}

static bool take_if_wanted(void *context, const JointMove *move) {
    JointReplay *replay = context;
    if (!is_wanted(replay, move))
        return true;
    replay->step->at = replay->trace->end = rat_add(replay->trace->end, move->elapsed);
    replay->taken = describe(replay, move);
    if (replay->recordings)
        record(replay, move);
    replay->key.count = 0;
    joint_state_encode(&replay->joint, move->clock, move->after, &replay->key);
    return false;
}

static bool take_steps(JointReplay *replay, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        replay->step = &replay->trace->steps.items[i];
        replay->taken = false;
        joint_each_move(&replay->stepper, &replay->state, take_if_wanted, replay);
        if (!replay->taken)
            return false;
        joint_state_decode(&replay->joint, &replay->state, replay->key.items);
    }
    return true;
}

// Whether the members are as they were, but for what the search has shown to change nothing.
static bool has_come_round(JointReplay *replay, const JointState *start) {
    Trace *trace = replay->trace;
    bool same = true, gains = true, keeps_counts = true;
    Bytes then = {0}, now = {0};
    for (size_t i = 0; i < replay->joint.members.count; i++) {
        const State *earlier = &start->members[i].state, *later = &replay->state.members[i].state;
        state_encode(earlier, &then);
        state_encode(later, &now);
        for (uint32_t p = 0; p < later->net->place_count; p++) {
            gains &= later->present.counts[p] >= earlier->present.counts[p];
            keeps_counts &= later->present.counts[p] == earlier->present.counts[p];
        }
    }
    same = then.count == now.count && memcmp(then.items, now.items, now.count) == 0;
    VEC_FREE(then);
    VEC_FREE(now);
    trace->loop_grows &= gains && !keeps_counts;
    trace->loop_recolours &= !same && keeps_counts;
    return same || trace->loop_grows || trace->loop_recolours;
}

static bool take_loop(JointReplay *replay) {
    Trace *trace = replay->trace;
    const Joint *joint = &replay->joint;
    Rat from = trace->end;
    JointState start = joint_state_new(joint);
    for (size_t i = 0; i < joint->members.count; i++) {
        state_assign(&start.members[i].state, &replay->state.members[i].state);
        if (!replay->recordings)
            continue;
        replay->recordings[i].first_looped_firing = replay->recordings[i].firings.count;
        replay->recordings[i].first_looped_change = replay->recordings[i].changes.count;
    }
    bool closes = take_steps(replay, trace->steps.count - trace->loop_length, trace->steps.count) &&
                  has_come_round(replay, &start);
    Rat period = rat_sub(trace->end, from);
    // A move lets time pass first, so the loop comes round only when its first step does.
    if (trace->loop_length > 0)
        trace->end =
            rat_add(trace->steps.items[trace->steps.count - trace->loop_length].at, period);
    for (size_t i = 0; replay->recordings && trace->loop_length > 0 && i < joint->members.count;
         i++) {
        replay->recordings[i].loop_from = from;
        replay->recordings[i].period = period;
    }
    joint_state_free(joint, &start);
    return closes;
}

static void note_end(JointReplay *replay) {
    Trace *trace = replay->trace;
    Joint *joint = &replay->joint;
    const MemberState *own = &replay->state.members[joint->own];
    // A net on the grid stops at the first line on which nothing fires.
    bool on_grid = joint->search.net->rules.timing != TIMING_TIMED && !trace->is_about_time;
    if (trace->loop_length == 0)
        trace->end = rat_add(trace->end, on_grid ? own->wait : trace->lingers);
    marking_free(&trace->reached);
    trace->reached = marking_empty(joint->search.net);
    marking_assign(&trace->reached, &own->state.present);
}

static void hand_over(Recording *recording, const Member *member, Piece *piece) {
    Recording *kept = arena_copy(&piece->arena, recording, 1, sizeof *recording);
    VEC_EACH (firing, recording->firings) {
        Value *values[] = {&firing->emit, &firing->colour, &firing->pattern};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            *values[i] =
                value_is(*values[i], VALUE_UNBOUND) ? BLACK : store_adopt(piece->store, *values[i]);
    }
    kept->firings.items = ARENA_COPY_VEC(&piece->arena, recording->firings);
    kept->changes.items = ARENA_COPY_VEC(&piece->arena, recording->changes);
    kept->subnets = arena_copy(&piece->arena, member->needed, member->subnets.count, sizeof(bool));
    kept->counts = ARENA_NEW(&piece->arena, int64_t, member->net->place_count);
    for (uint32_t p = 0; p < member->net->place_count; p++)
        kept->counts[p] = member->net->places[p].initial_count;
    piece->nets.items[member->index]->recording = kept;
}

// With a piece, it installs recordings there.
static bool replay_once(JointReplay *replay, Piece *piece) {
    Trace *trace = replay->trace;
    Joint *joint = &replay->joint;
    replay->stepper = joint_stepper_new(joint);
    replay->state = joint_state_start(joint);
    replay->scratch = joint_state_new(joint);
    replay->recordings = piece ? NEW(Recording, joint->members.count) : NULL;
    trace->end = replay->state.clock.time;
    // Outcomes are numbered as they come in a decoded state.
    for (size_t i = 0; i < joint->members.count; i++)
        replay->stepper.after[i] = &replay->state.members[i];
    replay->key.count = 0;
    joint_state_encode(joint, replay->state.clock, replay->stepper.after, &replay->key);
    joint_state_decode(joint, &replay->state, replay->key.items);
    bool sound = !joint->revised && trace->loop_length <= trace->steps.count &&
                 take_steps(replay, 0, trace->steps.count - trace->loop_length) &&
                 take_loop(replay);
    note_end(replay);
    for (size_t i = 0; piece && i < joint->members.count; i++) {
        if (sound)
            hand_over(&replay->recordings[i], joint->members.items[i], piece);
        recording_free(&replay->recordings[i]);
    }
    free(replay->recordings);
    joint_state_free(joint, &replay->state);
    joint_state_free(joint, &replay->scratch);
    joint_stepper_free(&replay->stepper);
    return sound;
}

static bool replay_into(Trace *trace, const Search *search, Piece *piece) {
    JointReplay replay = {.trace = trace};
    joint_open(&replay.joint, search, trace->joint);
    bool sound;
    // The colours that the search left out may look further back.
    while (!(sound = replay_once(&replay, piece)) && replay.joint.revised)
        joint_rebuild(&replay.joint);
    joint_close(&replay.joint);
    VEC_FREE(replay.key);
    return sound;
}

bool joint_trace_replay(Trace *trace, const Search *search) {
    return replay_into(trace, search, NULL);
}

void joint_trace_install(Trace *trace, const Search *search, Piece *piece) {
    // In one run every net follows its seed already.
    if (trace->joint->mode != JOINT_ONE_RUN)
        replay_into(trace, search, piece);
}
