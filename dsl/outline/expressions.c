// The names in expressions and formulas, looked up in the order that the loader uses.
#include "dsl/outline/outliner.h"

bool function_takes_nodes(const char *function, size_t length, NameKind *kind) {
    static const struct {
        const char *name;
        NameKind kind;
    } takers[] = {
        {"tokens", NAME_PLACE},      {"signal", NAME_PLACE},        {"level", NAME_PLACE},
        {"gate", NAME_PLACE},        {"marked", NAME_PLACE},        {"empty", NAME_PLACE},
        {"has", NAME_PLACE},         {"only", NAME_TRANSITION},     {"except", NAME_TRANSITION},
        {"active", NAME_TRANSITION}, {"progress", NAME_TRANSITION}, {"enabled", NAME_TRANSITION},
        {"firing", NAME_TRANSITION}, {"sounds", NAME_VOICE}};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        if (strlen(takers[i].name) == length && memcmp(takers[i].name, function, length) == 0) {
            *kind = takers[i].kind;
            return true;
        }
    }
    return false;
}

void outline_bind(Outliner *outliner, const Syntax *name, NameKind kind, SourceSpan scope) {
    for (size_t i = 0; name->kind == SYNTAX_TUPLE && i < name->count; i++)
        outline_bind(outliner, &name->items[i], kind, scope);
    if (name->kind != SYNTAX_NAME)
        return;
    const char *spelt = name->symbol->name;
    uint32_t key = outliner_key(outliner, NAME_VALUE, NO_INDEX, spelt, strlen(spelt));
    uint32_t entity = outliner_add(outliner, kind, NO_INDEX, spelt, strlen(spelt));
    outliner->outline.entities.items[entity].scope = scope;
    VEC_PUSH(outliner->shadows, (Shadow){key, outliner->meaning.items[key]});
    outliner->meaning.items[key] = entity;
    outliner_mention(outliner, name->at, entity, true);
}

void outline_leave(Outliner *outliner, size_t shadow_count) {
    for (; outliner->shadows.count > shadow_count; outliner->shadows.count--)
        outliner->meaning.items[VEC_LAST(outliner->shadows).key] =
            VEC_LAST(outliner->shadows).hidden;
}

static uint32_t meaning_of(Outliner *outliner, const Symbol *symbol, bool called) {
    uint32_t value = outliner_find(outliner, NAME_VALUE, NO_INDEX, symbol->name);
    uint32_t net = called ? NO_INDEX : outliner_find(outliner, NAME_NET, NO_INDEX, symbol->name);
    if (value != NO_INDEX) {
        bool is_function = outliner->outline.entities.items[value].kind == NAME_FUNCTION;
        bool gives_way = !is_function && (called || value == outliner->defining);
        if (!gives_way || (!symbol->built_in && net == NO_INDEX))
            return value;
    }
    if (!called && symbol->bound_by_arc && outliner->in_transition)
        return outliner_entity(outliner, NAME_COLOUR, outliner->owner, symbol->name);
    if (net != NO_INDEX || !symbol->built_in)
        return net;
    return outliner_entity(outliner, NAME_BUILT_IN, NO_INDEX, symbol->name);
}

static void outline_name(Outliner *outliner, const Syntax *name, bool called) {
    uint32_t entity =
        name->kind == SYNTAX_NAME ? meaning_of(outliner, name->symbol, called) : NO_INDEX;
    if (entity != NO_INDEX)
        outliner_mention(outliner, name->at, entity, false);
    else if (name->kind == SYNTAX_NAME && !called)
        VEC_PUSH(outliner->nodes, (NodeName){name->symbol->name, name->at, true, NAME_TRANSITION,
                                             NODE_USED, NO_INDEX, NULL});
}

static uint32_t net_at_root(Outliner *outliner, const Syntax *chain) {
    while (chain->kind == SYNTAX_METHOD || chain->kind == SYNTAX_GROUP)
        chain = &chain->items[chain->kind == SYNTAX_METHOD];
    uint32_t entity =
        chain->kind == SYNTAX_NAME ? meaning_of(outliner, chain->symbol, false) : NO_INDEX;
    return entity != NO_INDEX && outliner->outline.entities.items[entity].kind == NAME_NET
               ? entity
               : NO_INDEX;
}

static uint32_t argument_key(Outliner *outliner, uint32_t function, uint32_t position) {
    return outliner_key(outliner, NAME_PARAMETER, function, (const char *)&position,
                        sizeof position);
}

static void note_relay(Outliner *outliner, const Syntax *argument, NameOwner relay) {
    const Syntax *lambda = outliner->let ? &outliner->let->value : NULL;
    if (!lambda || lambda->kind != SYNTAX_LAMBDA || argument->kind != SYNTAX_NAME)
        return;
    for (uint32_t i = 0; i + 1 < lambda->count; i++) {
        if (lambda->items[i].symbol != argument->symbol)
            continue;
        uint32_t key = argument_key(outliner, outliner->defining, i);
        outliner->meaning.items[key] = (uint32_t)outliner->relays.count;
        VEC_PUSH(outliner->relays, relay);
    }
}

static void note_passed_texts(Outliner *outliner, const Syntax *call) {
    uint32_t function = outliner_find(outliner, NAME_VALUE, NO_INDEX, call->items[0].symbol->name);
    for (uint32_t i = 1; function != NO_INDEX && i < call->count; i++)
        if (call->items[i].kind == SYNTAX_CONSTANT && value_is(call->items[i].constant, VALUE_TEXT))
            VEC_PUSH(outliner->passed,
                     (PassedText){argument_key(outliner, function, i - 1), &call->items[i]});
}

static void outline_call(Outliner *outliner, const Syntax *call) {
    const Syntax *name = call->items;
    uint32_t first = call->kind == SYNTAX_METHOD ? 2 : 1, net = outliner->owner;
    NameKind kind;
    bool takes_nodes = name->kind == SYNTAX_NAME &&
                       function_takes_nodes(name->symbol->name, name->at.length, &kind);
    if (takes_nodes && strcmp(name->symbol->name, "tokens") != 0)
        net = call->kind == SYNTAX_METHOD ? net_at_root(outliner, call) : NO_INDEX;
    outline_name(outliner, name, true);
    for (uint32_t i = 1; i < call->count; i++) {
        if (takes_nodes && (i == first || (i > first && kind == NAME_TRANSITION))) {
            outline_node(outliner, &call->items[i], kind, NODE_USED, net);
            note_relay(outliner, &call->items[i], (NameOwner){kind, net});
        } else {
            outline_expression(outliner, &call->items[i]);
        }
    }
    if (call->kind == SYNTAX_CALL && name->kind == SYNTAX_NAME)
        note_passed_texts(outliner, call);
}

void outline_expression(Outliner *outliner, const Syntax *syntax) {
    if (syntax->kind == SYNTAX_NAME) {
        outline_name(outliner, syntax, false);
    } else if (syntax->kind == SYNTAX_CALL || syntax->kind == SYNTAX_METHOD) {
        outline_call(outliner, syntax);
    } else if (syntax->kind == SYNTAX_LAMBDA) {
        size_t around = outliner->shadows.count;
        for (uint32_t i = 0; i + 1 < syntax->count; i++)
            outline_bind(outliner, &syntax->items[i], NAME_PARAMETER, syntax->at);
        outline_expression(outliner, &syntax->items[syntax->count - 1]);
        outline_leave(outliner, around);
    } else if (syntax_has_items(syntax)) {
        for (uint32_t i = 0; i < syntax->count; i++)
            outline_expression(outliner, &syntax->items[i]);
    }
}

// `{…}` or `(…)` in a formula. Returns where it ends.
static uint32_t outline_computed(Outliner *outliner, uint32_t at, uint32_t end) {
    Parser *parser = &outliner->parser;
    parser->scanner = (Scanner){.text = parser->scanner.text, .position = at, .taken_end = at};
    Syntax computed = parse_bracketed(parser);
    if (parser->scanner.failure.failed || parser->scanner.taken_end > end)
        return end;
    outline_expression(outliner, &computed);
    return parser->scanner.taken_end;
}

static uint32_t outline_formula_name(Outliner *outliner, uint32_t at, uint32_t end, NameKind kind) {
    const char *text = outliner->parser.scanner.text;
    bool quoted = text[at] == '\'' || text[at] == '"';
    uint32_t stop = quoted ? MIN_OF(end, (uint32_t)(skip_quotation(text + at) - text)) : at;
    for (size_t step = !quoted; step > 0 && stop < end; stop += (uint32_t)step)
        step = strchr(".-*", text[stop]) ? 1 : word_length(text + stop);
    if (stop <= at + 2u * quoted)
        return stop;
    SourceSpan name = {at + quoted, stop - at - 2u * quoted};
    VEC_PUSH(outliner->nodes, (NodeName){arena_format(&outliner->parser.arena, "%.*s",
                                                      (int)name.length, text + name.offset),
                                         name, text[stop] == '{', kind, NODE_USED,
                                         kind == NAME_VOICE ? NO_INDEX : outliner->owner, NULL});
    return stop;
}

// A formula is read only once its net is built, so here its names are picked out of the text.
void outline_formula(Outliner *outliner, SourceSpan formula) {
    const char *text = outliner->parser.scanner.text;
    uint32_t at = formula.offset, end = at + formula.length;
    NameKind kind = NAME_PLACE;
    bool in_list = false, takes_colour = false, wants_name = false;
    while ((at = (uint32_t)(skip_blank(text + at) - text)) < end) {
        uint32_t word = (uint32_t)word_length(text + at);
        if (wants_name) {
            at = outline_formula_name(outliner, at, end, kind);
            wants_name = false;
        } else if (text[at] == '{' || (in_list && text[at] == '(')) {
            at = outline_computed(outliner, at, end);
        } else if (text[at] == '\'' || text[at] == '"') {
            at = (uint32_t)(skip_quotation(text + at) - text);
        } else if (word > 0 && *skip_blank(text + at + word) == '(' &&
                   function_takes_nodes(text + at, word, &kind)) {
            takes_colour = strncmp(text + at, "has", word) == 0;
            in_list = wants_name = true;
            at = (uint32_t)(skip_blank(text + at + word) + 1 - text);
        } else {
            in_list &= text[at] != ')';
            wants_name = in_list && !takes_colour && text[at] == ',';
            at += word > 0 ? word : (uint32_t)MAX_OF(character_length(text + at), 1);
        }
    }
}
