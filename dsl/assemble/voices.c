// The statements that wait until every net is built: `play`, `feed`, `!check` and `!keep`.
#include "dsl/assemble/draft.h"
#include "dsl/formula.h"
#include "engine/pattern/functions.h"

static bool as_pattern(Loader *loader, Value value, SourceSpan at, Value *pattern) {
    Failure failure = {0};
    return pattern_from(loader->piece->store, value, at, pattern, &failure) ||
           load_failure(loader, &failure, at);
}

static bool lower_pattern(Loader *loader, const Syntax *syntax, Value *pattern) {
    Value value;
    check_names(loader, syntax);
    if (!lower_value(loader, syntax, &value) || !as_pattern(loader, value, syntax->at, pattern))
        return false;
    warn_if_signal(loader, *pattern, syntax->at);
    return true;
}

static void push_voice(Loader *loader, const char *name, SourceSpan at, Value pattern) {
    Piece *piece = loader->piece;
    VEC_PUSH(piece->voices, (Voice){arena_format(&piece->arena, "%s", name), at, pattern});
}

void add_voice(Loader *loader, const char *name, SourceSpan at, const Syntax *pattern) {
    Value value = BLACK;
    loader->piece->has_play_lines = true;
    lower_pattern(loader, pattern, &value);
    size_t known = loader->voice_names.keys.count;
    if (key_set_add(&loader->voice_names, name, strlen(name)) < known)
        load_error(loader, at,
                   "there is already a voice '%s'; give this one another name, or join the two "
                   "with stack(…)",
                   name);
    else if (known >= VOICES_MAX)
        load_limit(loader, at, VOICES_MAX, "voices");
    else
        push_voice(loader, name, at, value);
}

void add_default_voices(Loader *loader) {
    VEC_EACH (section, loader->sections) {
        Value sound;
        if (section->net && as_pattern(loader, section->value, section->at, &sound))
            push_voice(loader, section->name, section->at, sound);
    }
}

static void run_play(Loader *loader, const Statement *statement) {
    Text buffer = {0};
    const char *name = lower_name(loader, &statement->name, &buffer);
    if (name && !name_is_identifier(name))
        load_error(loader, statement->name.at,
                   "a voice's name holds only letters, digits and '_'; rename '%s'", name);
    if (name)
        add_voice(loader, name, statement->name.at, &statement->value);
    VEC_FREE(buffer);
}

static void run_feed(Loader *loader, Section *section, const Postponed *feed) {
    const Statement *statement = feed->statement;
    Value pattern;
    if (!lower_pattern(loader, &statement->value, &pattern) || feed->place == NO_INDEX)
        return;
    const Place *place = &section->net->places[feed->place];
    if (!value_is_black(place->feed))
        load_error(loader, statement->name.at,
                   "'%s' is fed already; join the two patterns with stack(…)", place->name);
    else
        net_set_feed(section->net, feed->place, pattern);
}

static bool evaluate_in_formula(void *context, const char *text, size_t length, uint32_t offset,
                                Value *result, Failure *failure) {
    Loader *loader = context;
    Syntax expression;
    (void)text;
    if (!parse_embedded(&loader->parser, (SourceSpan){offset, (uint32_t)length}, &expression,
                        failure))
        return false;
    if (lower_value(loader, &expression, result))
        return true;
    *failure = (Failure){.failed = true}; // with no message, as the error has been reported
    return false;
}

// Above any net, a formula that leaves no net's name unsaid goes with the first.
static void run_check(Loader *loader, Section *section, const Statement *statement) {
    Piece *piece = loader->piece;
    SourceSpan at = statement->value.at;
    const char *text = arena_format(&piece->arena, "%.*s", (int)at.length, piece->text + at.offset);
    if (piece->nets.count == 0)
        piece_add_blank_net(piece);
    uint32_t index = section->net ? section->index : 0;
    const Net *net = piece->nets.items[index];
    if (!net)
        return;
    // A name with a `*` is tried against every node.
    int64_t nodes = (int64_t)net->place_count + net->transition_count;
    if (!load_spend(loader, at, at.length + (strchr(text, '*') ? nodes / 4 : 0)))
        return;
    bool needs_net = false;
    FormulaScope scope = {net,    &piece->arena, piece->store, evaluate_in_formula,
                          loader, piece,         &needs_net,   false};
    Failure failure = {0};
    const Formula *formula = formula_parse(&scope, text, at.length, at.offset, &failure);
    if (!section->net && needs_net) {
        if (loader->parser.broken.count == 0)
            load_error(loader, statement->at,
                       "there is no net here to check; move this below a net's #petri line");
        return;
    }
    if (formula && statement->directive.choice && !formula_is_local(formula)) {
        load_error(loader, at, "under `orders` there is no time, no voice and no other net");
        return;
    }
    if (formula) {
        VEC_PUSH(piece->checks, (Check){index, statement->directive.choice, text, at, formula,
                                        statement->directive.kind == DIRECTIVE_KEEP});
        return;
    }
    const char *culprit = piece->text + failure.at.offset;
    budget_spend(&loader->budget, nodes);
    if (failure.message[0] && !may_be_in_broken_line(loader, culprit, failure.at.length))
        load_failure(loader, &failure, at);
}

void run_postponed(Loader *loader, Section *section, bool checks) {
    VEC_EACH (postponed, section->postponed) {
        const Statement *statement = postponed->statement;
        if (checks == (statement->kind == STATEMENT_PLAY || statement->kind == STATEMENT_FEED))
            continue;
        loader->context = (Context){.scope = postponed->scope, .statement_scope = postponed->scope};
        loader->unwinding = false;
        if (!load_spend(loader, statement->at, 1))
            break;
        if (statement->kind == STATEMENT_PLAY)
            run_play(loader, statement);
        else if (statement->kind == STATEMENT_FEED)
            run_feed(loader, section, postponed);
        else if (statement->kind == STATEMENT_DIRECTIVE)
            run_check(loader, section, statement);
    }
    loader->context = (Context){0};
}
