// A state's key is its GapMoment, a bit for each `firing` and `sounds` atom, and the joint's state.
#include "analysis/joint/explorer.h"

#include "analysis/joint/start.h"
#include "engine/net/monitor.h"

enum { BATCH_EDGES = 128 };

// Onsets and firings take no time, so a formula about time must also see the gap that follows an
// instant: just after it, and for a time bound also just before the next.
typedef enum { MOMENT_INSTANT, MOMENT_JUST_AFTER, MOMENT_JUST_BEFORE } GapMoment;

typedef struct {
    Lapse lapse;
    uint32_t fired_count;
    uint32_t fired[];
} JointLabel;

typedef struct {
    Explorer explorer;
    Joint joint;
    JointStepper stepper;
    JointState state;
    uint32_t loaded;
    KeySet keys, labels;
    VEC(const Formula *) atoms;
    size_t head;           // bytes before the joint's state in a key
    GapMoment last_moment; // of a gap
    bool keeps_firings;    // until the instant is over
    // While the edges of a state are listed:
    uint32_t source;
    bool adding;
    Bytes key;
    VEC(Edge) edges;
    VEC(Degree) degrees;
} JointExplorer;

static const uint8_t *key_at(const JointExplorer *own, uint32_t state) {
    return (const uint8_t *)own->keys.keys.items[state].bytes;
}

static JointState *load(JointExplorer *own, uint32_t state) {
    if (own->loaded != state)
        joint_state_decode(&own->joint, &own->state, key_at(own, state) + own->head);
    own->loaded = state;
    return &own->state;
}

static uint32_t label_for(JointExplorer *own, Lapse lapse, const Firings *fired) {
    size_t count = fired ? fired->count : 0;
    size_t size = offsetof(JointLabel, fired) + count * sizeof(uint32_t);
    own->key.count = 0;
    VEC_RESERVE(own->key, size + sizeof(JointLabel));
    JointLabel *label = memset(own->key.items, 0, size);
    label->lapse.cycles = lapse.cycles;
    label->lapse.nudges = lapse.nudges;
    label->fired_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        label->fired[i] = fired->items[i].transition;
        bits_add(own->explorer.space->fired, label->fired[i]);
    }
    return key_set_add(&own->labels, label, size);
}

// Lists an edge to the state with the current key.
static bool list_edge(JointExplorer *own, uint32_t label) {
    Space *space = own->explorer.space;
    uint32_t target = key_set_find(&own->keys, own->key.items, own->key.count);
    if (target == NO_INDEX) {
        assert(own->adding);
        if (space->count >= space_state_limit(space))
            space->stop = STOP_BUDGET;
        if (space->stop ||
            !space_affords(space, key_set_bytes(&own->keys) + key_set_bytes(&own->labels) +
                                      store_bytes(space->search.store) + own->joint.onset_bytes))
            return false;
        target = key_set_add(&own->keys, own->key.items, own->key.count);
        space->count++;
    }
    VEC_PUSH(own->edges, (Edge){target, label});
    return true;
}

static bool comes_true(const Joint *joint, const Formula *atom, const JointMove *move) {
    for (uint32_t i = 0; i < atom->term_count; i++) {
        const FormulaTerm *term = &atom->terms[i];
        if (atom->kind == FORMULA_SOUNDS) {
            VEC_EACH (voice, move->sounding)
                if (*voice == term->index)
                    return true;
            continue;
        }
        VEC_EACH (firing, move->members[joint_member_of(joint, atom, i)].fired)
            if (firing->transition == term->index)
                return true;
    }
    return false;
}

static void start_key(JointExplorer *own, GapMoment moment) {
    VEC_RESERVE(own->key, own->head);
    memset(own->key.items, 0, own->key.count = own->head);
    own->key.items[0] = (uint8_t)moment;
}

// Whether what fired on the way into the state still counts after the move. Unless the formula is
// about time, a net on the grid keeps it until its next turn, as it would if it were searched
// alone.
static bool still_remembers(const JointExplorer *own, const MemberMove *move) {
    if (!own->keeps_firings && own->last_moment == MOMENT_INSTANT &&
        own->joint.search.net->rules.timing != TIMING_TIMED)
        return !move->had_turn;
    return !own->state.clock.settled && (own->keeps_firings || !move->changed);
}

static bool list_move(void *context, const JointMove *move) {
    JointExplorer *own = context;
    const Joint *joint = &own->joint;
    const MemberMove *own_move = &move->members[joint->own];
    const uint8_t *before = key_at(own, own->source);
    // The time has passed already on the way through the gap.
    Lapse lapse = before[0] == MOMENT_JUST_BEFORE  ? (Lapse){RAT_ZERO, 1}
                  : before[0] == MOMENT_JUST_AFTER ? (Lapse){move->elapsed, -1}
                                                   : (Lapse){move->elapsed, 0};
    uint32_t label = label_for(own, lapse, &own_move->fired);
    start_key(own, MOMENT_INSTANT);
    if (still_remembers(own, own_move))
        memcpy(own->key.items, before, own->head);
    for (size_t i = 0; i < own->atoms.count; i++)
        own->key.items[1 + i / 8] |=
            (uint8_t)(comes_true(joint, own->atoms.items[i], move) << i % 8);
    joint_state_encode(joint, move->clock, move->after, &own->key);
    if (!list_edge(own, label))
        return false;
    Space *space = own->explorer.space;
    for (size_t i = 0; i < joint->members.count; i++)
        space->abstracted |= move->members[i].dropped.count > 0;
    for (size_t i = 0; own->adding && i < own_move->dropped.count; i++)
        VEC_PUSH(space->overflows,
                 (Overflow){own->source, VEC_LAST(own->edges).target, own_move->dropped.items[i]});
    return true;
}

// The same state at another moment, when nothing has just fired or sounded.
static bool list_later(JointExplorer *own, GapMoment moment, uint32_t label) {
    const Key *key = &own->keys.keys.items[own->source];
    start_key(own, moment);
    VEC_APPEND(own->key, key->bytes + own->head, key->length - own->head);
    return list_edge(own, label);
}

static bool has_just_happened(const JointExplorer *own, uint32_t state) {
    for (size_t i = 1; i < own->head; i++)
        if (key_at(own, state)[i])
            return true;
    return false;
}

// Whether the state's edges are the joint's moves.
static bool is_at_move(JointExplorer *own, uint32_t state) {
    GapMoment moment = key_at(own, state)[0];
    if (moment != MOMENT_INSTANT || own->last_moment == MOMENT_INSTANT)
        return moment == own->last_moment;
    return !load(own, state)->clock.settled ||
           (own->last_moment == MOMENT_JUST_AFTER && !has_just_happened(own, state));
}

static bool is_over(JointExplorer *own, uint32_t state) {
    return key_at(own, state)[0] == MOMENT_INSTANT && joint_is_over(&own->joint, load(own, state));
}

static bool list_edges(JointExplorer *own, uint32_t state, Degree *degree) {
    size_t first = own->edges.count;
    bool over = is_over(own, state), listed;
    own->source = state;
    if (over)
        listed = !has_just_happened(own, state) || list_later(own, MOMENT_INSTANT, SILENT);
    else if (is_at_move(own, state))
        listed = joint_each_move(&own->stepper, load(own, state), list_move, own);
    else if (key_at(own, state)[0] == MOMENT_INSTANT)
        listed = list_later(own, MOMENT_JUST_AFTER, label_for(own, (Lapse){RAT_ZERO, 1}, NULL));
    else
        listed = list_later(own, MOMENT_JUST_BEFORE,
                            label_for(own, (Lapse){load(own, state)->clock.next, -2}, NULL));
    degree->listed = (uint32_t)(own->edges.count - first);
    degree->counted = over ? 0 : degree->listed;
    assert(!listed || over || degree->listed > 0);
    return listed;
}

static void begin(JointExplorer *own) {
    Joint *joint = &own->joint;
    for (own->state = joint_state_start(joint); joint->revised;
         own->state = joint_state_start(joint)) {
        joint_state_free(joint, &own->state);
        joint_rebuild(joint);
    }
    own->stepper = joint_stepper_new(joint);
    for (size_t i = 0; i < joint->members.count; i++)
        own->stepper.after[i] = &own->state.members[i];
    start_key(own, MOMENT_INSTANT);
    joint_state_encode(joint, own->state.clock, own->stepper.after, &own->key);
    key_set_add(&own->keys, own->key.items, own->key.count);
    own->loaded = NO_INDEX;
    own->explorer.space->sampled_since = joint->sampled_since;
}

static void end(JointExplorer *own) {
    joint_stepper_free(&own->stepper);
    joint_state_free(&own->joint, &own->state);
    key_set_free(&own->keys);
    key_set_free(&own->labels);
}

static Expansion expand(Explorer *explorer) {
    JointExplorer *own = (JointExplorer *)explorer;
    Space *space = explorer->space;
    own->edges.count = own->degrees.count = 0;
    own->adding = true;
    Degree degree;
    for (size_t state = space->expanded;
         !own->joint.failure.failed && state < space->count && own->edges.count < BATCH_EDGES &&
         list_edges(own, (uint32_t)state, &degree);
         state++)
        VEC_PUSH(own->degrees, degree);
    if (own->joint.revised) {
        end(own);
        joint_rebuild(&own->joint);
        begin(own);
        space_restart(space);
        return (Expansion){0};
    }
    if (own->joint.failure.failed) {
        space->failure = own->joint.failure;
        space->stop = STOP_FAILED;
    }
    return (Expansion){
        own->degrees.items, own->degrees.count, {own->edges.items, own->edges.count}};
}

static Edges edges(Explorer *explorer, uint32_t state) {
    JointExplorer *own = (JointExplorer *)explorer;
    own->edges.count = 0;
    own->adding = false;
    list_edges(own, state, &(Degree){0});
    return (Edges){own->edges.items, own->edges.count};
}

static const Marking *marking(Explorer *explorer, uint32_t state) {
    JointExplorer *own = (JointExplorer *)explorer;
    return &load(own, state)->members[own->joint.own].state.present;
}

static bool term_holds(JointExplorer *own, uint32_t state, Formula atom, size_t term) {
    size_t index = joint_member_of(&own->joint, &atom, term);
    Binder *binder = &own->joint.members.items[index]->stepper.binder;
    atom.terms += term;
    atom.term_count = 1;
    bool holds = state_satisfies(&load(own, state)->members[index].state, binder, &atom);
    if (binder->budget.failure.failed) {
        own->explorer.space->failure = binder->budget.failure;
        own->explorer.space->stop = STOP_FAILED;
        binder->budget.failure.failed = false;
    }
    return holds;
}

static bool is_enabled(Explorer *explorer, uint32_t state, uint32_t transition) {
    return term_holds((JointExplorer *)explorer, state,
                      (Formula){FORMULA_ENABLED, .terms = &(FormulaTerm){.index = transition}}, 0);
}

static bool is_at_most(JointExplorer *own, uint32_t state, const Formula *atom) {
    __int128 sum = 0;
    for (uint32_t i = 0; i < atom->term_count; i++) {
        const State *member =
            &load(own, state)->members[joint_member_of(&own->joint, atom, i)].state;
        sum += (__int128)atom->terms[i].factor * member->present.counts[atom->terms[i].index];
    }
    return sum <= atom->bound;
}

bool joint_explorer_holds(Explorer *explorer, uint32_t state, const Formula *atom) {
    JointExplorer *own = (JointExplorer *)explorer;
    Member *member = own->joint.members.items[own->joint.own];
    for (size_t i = 0; i < own->atoms.count; i++)
        if (own->atoms.items[i]->terms == atom->terms && key_at(own, state)[1 + i / 8] >> i % 8 & 1)
            return true;
    switch (atom->kind) {
    case FORMULA_DEAD:
        return member_is_dead(member, &load(own, state)->members[own->joint.own]);
    case FORMULA_FINAL:
        return member_is_final(member, &load(own, state)->members[own->joint.own]);
    case FORMULA_ENDED:
        return load(own, state)->clock.ended;
    case FORMULA_AT_MOST:
        return is_at_most(own, state, atom);
    default:
        for (uint32_t i = 0; atom->kind != FORMULA_SOUNDS && i < atom->term_count; i++)
            if (term_holds(own, state, *atom, i))
                return true;
        return atom->kind == FORMULA_TRUE;
    }
}

static const JointLabel *label_of(const Explorer *explorer, const Edge *edge) {
    return (const JointLabel *)((const JointExplorer *)explorer)
        ->labels.keys.items[edge->label]
        .bytes;
}

static IndexSlice fired(const Explorer *explorer, const Edge *edge) {
    return (IndexSlice){label_of(explorer, edge)->fired, label_of(explorer, edge)->fired_count};
}

Lapse joint_explorer_lapse(const Explorer *explorer, const Edge *edge) {
    return edge->label == SILENT ? (Lapse){RAT_ZERO, 1} : label_of(explorer, edge)->lapse;
}

static void free_explorer(Explorer *explorer) {
    JointExplorer *own = (JointExplorer *)explorer;
    end(own);
    joint_close(&own->joint);
    VEC_FREE(own->atoms);
    VEC_FREE(own->key);
    VEC_FREE(own->edges);
    VEC_FREE(own->degrees);
    free(own);
}

static void collect_atoms(JointExplorer *own, const Formula *formula) {
    if (formula->kind == FORMULA_FIRING || formula->kind == FORMULA_SOUNDS)
        VEC_PUSH(own->atoms, formula);
    for (uint32_t i = 0; i < formula->operand_count; i++)
        collect_atoms(own, &formula->operands[i]);
}

Explorer *joint_explorer_new(Space *space) {
    const Formula *formula = space->search.watched;
    JointExplorer *own = NEW(JointExplorer, 1);
    own->explorer = (Explorer){space, expand,     edges,          marking,
                               NULL,  is_enabled, .fired = fired, .free = free_explorer};
    if (formula) {
        bool hears = formula_contains(formula, FORMULA_SOUNDS, FORMULA_SOUNDS);
        collect_atoms(own, formula);
        own->keeps_firings = hears || formula_spans_nets(formula);
        own->last_moment = formula_count_bounds(formula) > 0 ? MOMENT_JUST_BEFORE
                           : hears                           ? MOMENT_JUST_AFTER
                                                             : MOMENT_INSTANT;
    }
    own->head = 1 + (own->atoms.count + 7) / 8;
    joint_open(&own->joint, &space->search, NULL);
    begin(own);
    return &own->explorer;
}

Joint *space_joint(Space *space) {
    assert(space->is_joint);
    return &((JointExplorer *)space_explorer(space))->joint;
}

typedef struct {
    size_t edge;
    JointVisitor visit;
    void *context;
} WantedMove;

static bool visit_if_wanted(void *context, const JointMove *move) {
    const WantedMove *wanted = context;
    if (move->choice == wanted->edge)
        wanted->visit(wanted->context, move);
    return move->choice != wanted->edge;
}

bool space_visit_move(Space *space, uint32_t state, size_t edge, JointVisitor visit,
                      void *context) {
    JointExplorer *own = (JointExplorer *)space_explorer(space);
    if (is_over(own, state) || !is_at_move(own, state))
        return false;
    joint_each_move(&own->stepper, load(own, state), visit_if_wanted,
                    &(WantedMove){edge, visit, context});
    return true;
}

Rat space_time_into_gap(Space *space, uint32_t state) {
    JointExplorer *own = (JointExplorer *)space_explorer(space);
    return key_at(own, state)[0] == MOMENT_JUST_BEFORE ? load(own, state)->clock.next : RAT_ZERO;
}
