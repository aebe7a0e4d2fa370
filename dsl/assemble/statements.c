// Runs statements: blocks, loops and the definitions that they hold.
#include "dsl/assemble/draft.h"

static void set_scope(Loader *loader, Definition *scope) {
    loader->context.scope = loader->context.statement_scope = scope;
}

// Definitions must last as long as a postponed statement can see them.
static Definition *definitions_new(Loader *loader, size_t count, bool outlive) {
    if (count == 0)
        return NULL;
    return outlive ? ARENA_NEW(&loader->scratch, Definition, count) : NEW(Definition, count);
}

static void postpone(Loader *loader, Draft *draft, const Statement *statement) {
    Postponed postponed = {statement, loader->context.scope, NO_INDEX};
    if (!draft->section) {
        load_error(loader, statement->at, "this cannot stand inside a part; move it out");
        return;
    }
    if (statement->kind == STATEMENT_FEED)
        postponed.place = draft_named_place(loader, draft, &statement->name);
    if (++loader->nodes > NODES_MAX)
        load_limit(loader, statement->at, NODES_MAX, "places, transitions, voices and checks");
    VEC_PUSH(draft->section->postponed, postponed);
}

static size_t variable_count_of(const Loop *loop) {
    return loop->variable.kind == SYNTAX_TUPLE ? loop->variable.count
                                               : syntax_given(&loop->variable);
}

static bool bind_variables(Loader *loader, const Loop *loop, Value value, Definition *room) {
    const Syntax *names = &loop->variable;
    const Value *values = &value;
    size_t count = variable_count_of(loop);
    if (names->kind == SYNTAX_TUPLE) {
        if (!value_is(value, VALUE_TUPLE) || value.object->count != count)
            return load_error(loader, names->at,
                              "these names take apart a tuple of %zu, but an element is not one",
                              count);
        names = names->items;
        values = value.object->items;
    }
    for (size_t i = 0; i < count; i++) {
        room[i] = definition_of_value(
            &names[i], ROLE_LOOP, expr_constant(loader, values[i], NOWHERE), loader->context.scope);
        set_scope(loader, &room[i]);
    }
    return true;
}

// The elements of a tuple, or else whole numbers from `first` on.
typedef struct {
    const Value *items;
    int64_t first, count;
} Elements;

static bool find_elements(Loader *loader, const Loop *loop, Elements *elements) {
    const int64_t far = INT64_MAX / 4;
    const Syntax *values = &loop->values;
    if (!syntax_given(&loop->variable))
        return lower_whole(loader, values, "a number of parts", 1, far, &elements->count);
    if (values->kind == SYNTAX_RANGE) {
        int64_t last = 0;
        bool done =
            lower_whole(loader, &values->items[0], "a range's start", -far, far, &elements->first);
        done &= lower_whole(loader, &values->items[1], "a range's end", -far, far, &last);
        elements->count = MAX_OF(last - elements->first + 1, 0);
        return done;
    }
    Value tuple;
    if (!lower_value(loader, values, &tuple))
        return false;
    if (!value_is(tuple, VALUE_TUPLE))
        return wrong_value(loader, values->at, "what a loop runs over",
                           "a range such as 0..7 or a tuple such as [60, 64, 67]", tuple);
    *elements = (Elements){.items = tuple.object->items, .count = tuple.object->count};
    return true;
}

bool run_loop(Loader *loader, const Loop *loop, bool outlives, LoopTurn turn, void *context) {
    Elements elements = {0};
    if (!find_elements(loader, loop, &elements))
        return false;
    loader->turns += (size_t)elements.count;
    if (loader->turns > LOOP_TURNS_MAX)
        return load_limit(loader, loop->values.at, LOOP_TURNS_MAX, "turns of loops");
    Definition *around = loader->context.scope, *room = NULL;
    bool done = true;
    for (int64_t i = 0; done && i < elements.count; i++) {
        Value value = elements.items ? elements.items[i] : value_int(elements.first + i);
        if (outlives || i == 0)
            room = definitions_new(loader, variable_count_of(loop), outlives);
        done = load_spend(loader, loop->values.at, 1) && bind_variables(loader, loop, value, room);
        if (done)
            turn(loader, context, value);
        set_scope(loader, around);
    }
    if (!outlives)
        free(room);
    return done;
}

typedef struct {
    Draft *draft;
    const Block *body;
} ForLoop;

static void run_turn(Loader *loader, void *context, Value value) {
    const ForLoop *loop = context;
    (void)value;
    run_block(loader, loop->draft, loop->body);
}

static void run_if(Loader *loader, Draft *draft, const Statement *statement) {
    bool truth;
    if (!lower_truth(loader, &statement->value, &truth))
        return;
    const Block *chosen = truth ? statement->control.body : statement->control.otherwise;
    if (chosen)
        run_block(loader, draft, chosen);
}

static void run_statement(Loader *loader, Draft *draft, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_DIRECTIVE:
        if (directive_has_formula(statement->directive.kind))
            postpone(loader, draft, statement);
        else
            run_directive(loader, draft, statement);
        break;
    case STATEMENT_PLAY:
    case STATEMENT_FEED:
    case STATEMENT_MIX:
    case STATEMENT_ALL:
        postpone(loader, draft, statement);
        break;
    case STATEMENT_PLACE:
        run_place(loader, draft, statement);
        break;
    case STATEMENT_CHAIN:
        run_chain(loader, draft, statement);
        break;
    case STATEMENT_RING:
        run_ring(loader, draft, statement);
        break;
    case STATEMENT_SECTIONS:
        run_sections(loader, draft, statement);
        break;
    case STATEMENT_FOR:
        run_loop(loader, statement->control.loop, statement->control.body->outlives, run_turn,
                 &(ForLoop){draft, statement->control.body});
        break;
    case STATEMENT_IF:
        run_if(loader, draft, statement);
        break;
    case STATEMENT_PORTS:
        run_ports(loader, draft, statement);
        break;
    case STATEMENT_JOIN:
        run_join(loader, draft, statement);
        break;
    default:
        break; // headers, parts and top-level definitions were dealt with before any net
    }
}

static void finish_lets(Loader *loader, Definition *lets, size_t count, bool outlive) {
    for (size_t i = 0; i < count; i++) {
        if (outlive)
            VEC_PUSH(loader->lets, &lets[i]);
        else if (!is_function(&lets[i]))
            definition_force(loader, &lets[i], lets[i].at);
    }
    if (!outlive)
        free(lets);
}

void run_block(Loader *loader, Draft *draft, const Block *block) {
    Definition *around = loader->context.scope;
    Definition *lets = definitions_new(loader, block->let_count, block->outlives);
    size_t defined = 0;
    loader->depth++;
    VEC_EACH (statement, *block) {
        loader->unwinding = false;
        if (!load_spend(loader, statement->at, 1))
            break;
        if (statement->kind == STATEMENT_LET && defined < block->let_count) {
            lets[defined] = definition_of_let(statement, loader->context.scope);
            set_scope(loader, &lets[defined++]);
        } else {
            run_statement(loader, draft, statement);
        }
    }
    loader->depth--;
    finish_lets(loader, lets, defined, block->outlives);
    set_scope(loader, around);
}
