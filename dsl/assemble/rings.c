// Rings: a token that goes round places, one for each step of a rhythm.

#include "dsl/assemble/draft.h"
#include "engine/pattern/euclid.h"
#include "engine/pattern/net_value.h"
#include "engine/pattern/numbers.h"
#include "engine/pattern/readings.h"
#include "engine/pattern/steps.h"

enum { STEPS_MAX = NODES_MAX / 2 };

typedef struct {
    const Statement *statement;
    const char *name;
    // BLACK for a rest, true for a step that plays the ring's own emit, or else what it emits.
    VEC(Value) steps;
} RingDraft;

static const char *ring_node(Draft *draft, const RingDraft *ring, size_t step, const char *suffix) {
    draft->name.count = 0;
    text_format(&draft->name, "%s.%zu%s", ring->name, step % ring->steps.count, suffix);
    return draft->name.items;
}

static bool add_ring_step(Loader *loader, Draft *draft, const RingDraft *ring, size_t step) {
    SourceSpan at = ring->statement->name.at;
    uint32_t from = draft_place(loader, draft, ring_node(draft, ring, step, ""), at);
    uint32_t to = draft_place(loader, draft, ring_node(draft, ring, step + 1, ""), at);
    uint32_t go = draft_transition(loader, draft, ring_node(draft, ring, step, ".go"), at);
    if (!load_spend(loader, at, 1 + (int64_t)draft->name.count / 2) ||
        (step == 0 && !draft_declare(loader, draft, from, at)))
        return false;
    builder_add_tokens(draft->builder, from, BLACK, step == 0);
    draft->transitions.items[go].in_ring = true;
    enter_transition(loader, draft, go);
    Value played = ring->steps.items[step];
    VEC_EACH (setting, ring->statement->ring_settings)
        if (!value_is_black(played) || setting->kind != SETTING_EMIT)
            apply_setting(loader, setting);
    if (!value_is_black(played) && !value_is(played, VALUE_BOOL)) {
        SourceSpan written = ring->statement->value.at;
        Syntax emit = {.kind = SYNTAX_CONSTANT, .at = written, .constant = played};
        apply_setting(loader, &(Setting){SETTING_EMIT, .at = written, .value = emit});
    }
    loader->context.draft = NULL;
    return draft_arc(loader, draft, go, (Arc){ARC_INPUT, from, 1, .at = at}) &&
           draft_arc(loader, draft, go, (Arc){ARC_OUTPUT, to, 1, .at = at});
}

static Value pulse(bool sounds) {
    return sounds ? value_bool(true) : BLACK;
}

static bool steps_from_euclid(Loader *loader, RingDraft *ring) {
    const Syntax *numbers = ring->statement->value.items;
    int64_t steps = 0, pulses = 0, rotation = 0;
    bool done = lower_whole(loader, &numbers[1], "a ring's number of steps", 1, STEPS_MAX, &steps);
    done = done && lower_whole(loader, &numbers[0], "the number of pulses in this ring", -steps,
                               steps, &pulses);
    done &= ring->statement->value.count < 3 ||
            lower_whole(loader, &numbers[2], "a rotation", -WEIGHT_MAX, WEIGHT_MAX, &rotation);
    if (!done)
        return false;
    bool *sounds = NEW(bool, (size_t)steps);
    euclid_fill(pulses, (size_t)steps, rotation, sounds);
    for (int64_t step = 0; step < steps; step++)
        VEC_PUSH(ring->steps, pulse(sounds[step]));
    free(sounds);
    return true;
}

static bool has_emit(const Statement *ring) {
    VEC_EACH (setting, ring->ring_settings)
        if (setting->kind == SETTING_EMIT)
            return true;
    return false;
}

static bool place_event(Loader *loader, RingDraft *ring, const Event *event) {
    SourceSpan at = event->at.length > 0 ? event->at : ring->statement->value.at;
    Rat step = rat_mul(event->whole.begin, rat_int((int64_t)ring->steps.count));
    if (step.den != 1 || !value_is_black(ring->steps.items[step.num]))
        return load_error(loader, at,
                          "each step of a ring holds one sound or a rest; write every step out, "
                          "or use a second ring");
    Value value = pattern_keep_value(loader->piece->store, event->value);
    bool is_word = value_is(value, VALUE_TEXT);
    bool is_truth = value_is(value, VALUE_BOOL) ||
                    (is_word && is_one_of(value_string(value), "x t true false"));
    if (has_emit(ring->statement)) {
        is_truth |= !truth_of(value) || value_equal(value, value_int(1)) ||
                    (is_word && strcmp(value_string(value), "1") == 0);
        if (!is_truth)
            return load_error(loader, at,
                              "this ring has a sound after its ':', so write x for a step that "
                              "plays it; or take the ':' away, and each step plays its own");
    }
    ring->steps.items[step.num] = is_truth ? pulse(truth_of(value)) : value;
    return true;
}

static bool steps_from_pattern(Loader *loader, RingDraft *ring, Value pattern) {
    SourceSpan at = ring->statement->value.at;
    Maker maker = {loader->piece->store, &loader->budget.failure, .at = at};
    if (has_emit(ring->statement))
        pattern = read_as_truths(&maker, pattern);
    Rat steps = steps_of(&maker, pattern);
    Arena arena = {0};
    Query query = {.arena = &arena, .budget = &loader->budget};
    Repeat repeat = pattern_repeat(&query, pattern);
    bool repeats = repeat.kind != REPEAT_UNKNOWN && repeat.lead_in.num == 0 &&
                   (repeat.kind == REPEAT_ENDS || repeat.period.num == 1);
    bool done = (repeats && steps.den == 1 && steps.num >= 1 && steps.num <= STEPS_MAX) ||
                load_error(loader, at,
                           "a ring plays the same whole number of steps on every turn; write them "
                           "all out, as in \"bd ~ sd ~\"");
    for (int64_t step = 0; done && step < steps.num; step++)
        VEC_PUSH(ring->steps, BLACK);
    EventList events =
        done ? pattern_onsets(&query, pattern, (Span){RAT_ZERO, RAT_ONE}) : (EventList){0};
    VEC_EACH (event, events)
        done = done && place_event(loader, ring, event);
    arena_free(&arena);
    return loader->budget.failure.failed ? load_failure(loader, &loader->budget.failure, at) : done;
}

static bool steps_as_written(Loader *loader, RingDraft *ring) {
    const Syntax *written = &ring->statement->value;
    Value steps;
    if (!lower_value(loader, written->items, &steps))
        return false;
    if (value_is(steps, VALUE_PATTERN))
        return steps_from_pattern(loader, ring, steps);
    bool is_row = value_is(steps, VALUE_TUPLE) && steps.object->count > 0;
    for (uint32_t i = 0; is_row && i < steps.object->count; i++) {
        is_row = value_is(steps.object->items[i], VALUE_BOOL);
        VEC_PUSH(ring->steps, pulse(steps.object->items[i].num));
    }
    return is_row || load_error(loader, written->at, RING_FORMS);
}

void run_ring(Loader *loader, Draft *draft, const Statement *statement) {
    Text buffer = {0};
    RingDraft ring = {.statement = statement,
                      .name = lower_name(loader, &statement->name, &buffer)};
    bool done = (statement->value.count == 1 ? steps_as_written : steps_from_euclid)(loader, &ring);
    for (size_t step = 0; done && ring.name && step < ring.steps.count; step++)
        done = add_ring_step(loader, draft, &ring, step);
    if (ring.name && draft->section) {
        Symbol *symbol = parser_symbol(&loader->parser, ring.name, strlen(ring.name));
        bool is_first = !symbol->ring_in || symbol->ring_in == draft->section;
        *(is_first ? &symbol->ring_in : &symbol->ring_also_in) = draft->section;
    }
    VEC_FREE(ring.steps);
    VEC_FREE(buffer);
}

// A computed name may turn out to be any.
static bool may_declare_ring(const Block *block, const char *name) {
    for (size_t i = 0; block && i < block->count; i++) {
        const Statement *each = &block->items[i];
        if (each->kind == STATEMENT_RING &&
            (each->name.kind != SYNTAX_WORD || strcmp(each->name.word, name) == 0))
            return true;
        if ((each->kind == STATEMENT_FOR || each->kind == STATEMENT_IF) &&
            (may_declare_ring(each->control.body, name) ||
             may_declare_ring(each->control.otherwise, name)))
            return true;
    }
    return false;
}

bool ring_exists(Loader *loader, const Syntax *name) {
    VEC_EACH (section, loader->sections)
        if (section->stage == STAGE_UNSEEN &&
            load_spend(loader, name->at, (int64_t)section->block.count) &&
            may_declare_ring(&section->block, name->symbol->name))
            section_build(loader, section, name->at);
    return name->symbol->ring_in != NULL;
}

bool ring_reference(Loader *loader, const Syntax *name, Expr *result) {
    const Symbol *symbol = name->symbol;
    Section *section = symbol->ring_in;
    if (symbol->ring_also_in)
        return load_error(loader, name->at,
                          "the nets '%s' and '%s' both have a ring '%s'; say which, as in "
                          "%s.only('%s.*')",
                          section->name, symbol->ring_also_in->name, symbol->name, section->name,
                          symbol->name);
    if (!section_build(loader, section, name->at))
        return false;
    Store *store = loader->piece->store;
    Value glob = store_string(store, arena_format(&loader->scratch, "%s.*.go", symbol->name));
    Failure failure = {0};
    Maker maker = {store, &failure, .at = span_in_piece(&loader->reporter, name->at)};
    Value ring = net_value_filtered(&maker, section->value, true, &glob, NULL, 1);
    *result = expr_constant(loader, ring, name->at);
    // A ring that has an error has no steps.
    if (failure.failed && loader->reporter.diagnostics->error_count == 0)
        load_failure(loader, &failure, name->at);
    return !maker.failed;
}
