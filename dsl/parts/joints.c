// Finds the joints: start from one transition, and wherever a wire is used at one end, try each
// transition that could answer at the other. A joint is found once, from its first member.
#include "dsl/parts/assembly.h"

// A wire's end that needed an answer, and how far the answers have been tried.
typedef struct {
    size_t demand;       // its position in `demands`
    size_t demand_count; // before the answer added its own
    uint32_t next;
} Backtrack;

// A carry runs through every part, so the search keeps its own stack.
typedef struct {
    Assembly *assembly;
    uint64_t *ports_in_use; // for each instance
    VEC(FusionMember) members;
    VEC(PortEnd) demands;
    VEC(Backtrack) choices;
    size_t member_total;
} JointSearch;

static uint64_t ports_of(const JointSearch *search, FusionMember member) {
    return leaf_of(search->assembly, member.instance)->ports[member.transition];
}

static void push_member(JointSearch *search, FusionMember member) {
    uint64_t ports = ports_of(search, member);
    search->ports_in_use[member.instance] |= ports;
    VEC_PUSH(search->members, member);
    for (; ports != 0; ports &= ports - 1) {
        PortEnd own = {member.instance, (uint32_t)__builtin_ctzll(ports)};
        if (far_end(search->assembly, own)->instance != NO_INDEX)
            VEC_PUSH(search->demands, *far_end(search->assembly, own));
    }
}

static void pop_member(JointSearch *search) {
    FusionMember member = search->members.items[--search->members.count];
    search->ports_in_use[member.instance] &= ~ports_of(search, member);
}

static bool share_a_place(const Transition *a, const Transition *b) {
    for (uint32_t i = 0; i < a->first_arc[ARC_KINDS]; i++)
        for (uint32_t j = 0; j < b->first_arc[ARC_KINDS]; j++)
            if (a->arcs[i].place == b->arcs[j].place)
                return true;
    return false;
}

static bool contends(const JointSearch *search, FusionMember candidate) {
    uint64_t in_use = search->ports_in_use[candidate.instance];
    if (in_use == 0 || (in_use & ports_of(search, candidate)) != 0)
        return in_use != 0;
    const Transition *own = transition_of(search->assembly, candidate);
    Budget *budget = &search->assembly->loader->budget;
    budget_spend(budget, (int64_t)search->members.count / 8);
    VEC_EACH (member, search->members) {
        if (member->instance != candidate.instance)
            continue;
        const Transition *other = transition_of(search->assembly, *member);
        int64_t pairs = (int64_t)own->first_arc[ARC_KINDS] * other->first_arc[ARC_KINDS];
        if (!budget_spend(budget, pairs / 16) || share_a_place(own, other))
            return true;
    }
    return false;
}

// Gives the newest choice its next answer, if it has one.
static bool answer(JointSearch *search) {
    Backtrack *choice = &VEC_LAST(search->choices);
    PortEnd end = search->demands.items[choice->demand];
    FusionMember first = search->members.items[0];
    uint32_t count = leaf_of(search->assembly, end.instance)->net->transition_count;
    search->demands.count = choice->demand_count;
    if (end.instance < first.instance)
        return false;
    if (end.instance == first.instance)
        choice->next = MAX_OF(choice->next, first.transition + 1);
    budget_spend(&search->assembly->loader->budget, count / 16);
    while (choice->next < count) {
        FusionMember candidate = {end.instance, choice->next++};
        if ((ports_of(search, candidate) >> end.port & 1) && !contends(search, candidate)) {
            push_member(search, candidate);
            return true;
        }
    }
    return false;
}

static int by_instance(const void *left, const void *right) {
    const FusionMember *a = left, *b = right;
    return a->instance != b->instance ? COMPARE(a->instance, b->instance)
                                      : COMPARE(a->transition, b->transition);
}

static void record_joint(JointSearch *search) {
    Assembly *assembly = search->assembly;
    Loader *loader = assembly->loader;
    size_t count = search->members.count;
    FusionMember *members = ARENA_COPY_VEC(&assembly->arena, search->members);
    bool in_order = true;
    for (size_t i = 1; i < count; i++)
        in_order &= by_instance(&members[i - 1], &members[i]) < 0;
    if (!in_order)
        qsort(members, count, sizeof *members, by_instance);
    VEC_PUSH(assembly->joints, (Fusion){(uint32_t)count, members});
    search->member_total += count;
    if (assembly->joints.count > NODES_MAX)
        load_limit(loader, assembly->at, NODES_MAX, "places and transitions");
    if (search->member_total > ARCS_MAX)
        load_limit(loader, assembly->at, ARCS_MAX, "arcs");
}

static bool is_met(const JointSearch *search, PortEnd demand) {
    return search->ports_in_use[demand.instance] >> demand.port & 1;
}

// Moves on to the next partial joint. False when the first member has no more.
static bool backtrack(JointSearch *search) {
    while (search->choices.count > 0) {
        if (search->members.count > search->choices.count)
            pop_member(search);
        if (answer(search))
            return true;
        search->choices.count--;
    }
    return false;
}

static bool search_from(JointSearch *search, FusionMember first) {
    Assembly *assembly = search->assembly;
    search->demands.count = 0;
    push_member(search, first);
    do {
        size_t demand = search->choices.count > 0 ? VEC_LAST(search->choices).demand + 1 : 0;
        while (demand < search->demands.count && is_met(search, search->demands.items[demand]))
            demand++;
        if (demand == search->demands.count)
            record_joint(search);
        else
            VEC_PUSH(search->choices, (Backtrack){demand, search->demands.count, 0});
        if (!load_spend(assembly->loader, assembly->at, 1))
            return false;
    } while (backtrack(search));
    pop_member(search);
    return true;
}

bool find_joints(Assembly *assembly) {
    JointSearch search = {.assembly = assembly,
                          .ports_in_use = NEW(uint64_t, assembly->instances.count)};
    bool done = true;
    for (uint32_t i = 0; done && i < assembly->instances.count; i++)
        for (uint32_t t = 0; done && t < leaf_of(assembly, i)->net->transition_count; t++)
            done = search_from(&search, (FusionMember){i, t});
    free(search.ports_in_use);
    VEC_FREE(search.members);
    VEC_FREE(search.demands);
    VEC_FREE(search.choices);
    return done;
}
