// The names in each kind of statement.
#include "dsl/outline/outliner.h"

static void outline_block(Outliner *outliner, const Block *block, SourceSpan around);

static void enter_region(Outliner *outliner, uint32_t offset, uint32_t owner) {
    outliner->owner = owner;
    VEC_PUSH(outliner->outline.regions, (Region){offset, owner});
}

// A voice, port or sound: its name is all that there is to it.
static void outline_word(Outliner *outliner, const Syntax *name, NameKind kind, bool declares) {
    uint32_t owner = kind == NAME_PORT ? outliner->owner : NO_INDEX;
    if (name->kind == SYNTAX_WORD && name->at.length == strlen(name->word))
        outliner_mention(outliner, name->at, outliner_entity(outliner, kind, owner, name->word),
                         declares);
    else
        outline_expression(outliner, name);
}

static void outline_match(Outliner *outliner, const Syntax *colour) {
    if (colour->kind == SYNTAX_TUPLE) {
        for (uint32_t i = 0; i < colour->count; i++)
            outline_match(outliner, &colour->items[i]);
    } else if (colour->kind != SYNTAX_NAME) {
        outline_expression(outliner, colour);
    } else if (strcmp(colour->symbol->name, "_") != 0) {
        uint32_t bound =
            outliner_entity(outliner, NAME_COLOUR, outliner->owner, colour->symbol->name);
        outliner_mention(outliner, colour->at, bound, true);
    }
}

static void outline_side(Outliner *outliner, Side side, NodeRole role, bool is_input) {
    VEC_EACH (term, side) {
        outline_node(outliner, &term->place, NAME_PLACE, role, outliner->owner);
        if (term->weight)
            outline_expression(outliner, term->weight);
        if (term->colour)
            (is_input ? outline_match : outline_expression)(outliner, term->colour);
    }
}

static void outline_settings(Outliner *outliner, SettingList settings) {
    VEC_EACH (setting, settings) {
        const Syntax *value = &setting->value;
        if (setting->kind == SETTING_PORT)
            outline_word(outliner, value, NAME_PORT, false);
        else if (value->kind == SYNTAX_TUPLE)
            for (uint32_t i = 0; i < value->count; i++)
                outline_word(outliner, &value->items[i], NAME_SOUND, false);
        else
            outline_word(outliner, value, NAME_SOUND, false);
    }
}

static void outline_chain(Outliner *outliner, const Statement *chain) {
    outliner->in_transition = true;
    outline_side(outliner, chain->chain.before, NODE_ON_ARC, true);
    VEC_EACH (link, chain->chain.links) {
        outline_node(outliner, &link->name, NAME_TRANSITION, NODE_DECLARED, outliner->owner);
        outline_settings(outliner, link->settings);
        outline_side(outliner, link->after, NODE_ON_ARC, link != &VEC_LAST(chain->chain.links));
    }
    outliner->in_transition = false;
}

static void outline_loop(Outliner *outliner, const Loop *loop, SourceSpan scope) {
    outline_expression(outliner, &loop->values);
    outline_bind(outliner, &loop->variable, NAME_PARAMETER, scope);
}

static void outline_wiring(Outliner *outliner, const Wiring *wiring) {
    size_t around = outliner->shadows.count;
    if (wiring->loop)
        outline_loop(outliner, wiring->loop, wiring->at);
    VEC_EACH (item, wiring->items)
        outline_wiring(outliner, item);
    VEC_EACH (argument, wiring->arguments)
        outline_expression(outliner, argument);
    outline_leave(outliner, around);
    if (wiring->part.kind != SYNTAX_NAME)
        return;
    uint32_t part = outliner_entity(outliner, NAME_PART, NO_INDEX, wiring->part.symbol->name);
    outliner_mention(outliner, wiring->part.at, part, false);
    if (syntax_given(&wiring->label))
        outline_node(outliner, &wiring->label, NAME_PLACE, NODE_STEM, outliner->owner);
    else
        outline_instance(outliner, part);
}

static void outline_part(Outliner *outliner, const Statement *part) {
    uint32_t net = outliner->owner;
    uint32_t entity = outliner_entity(outliner, NAME_PART, NO_INDEX, part->name.symbol->name);
    size_t around = outliner->shadows.count;
    outliner_mention(outliner, part->name.at, entity, true);
    enter_region(outliner, part->at.offset, entity);
    VEC_EACH (parameter, part->part.parameters)
        outline_bind(outliner, parameter, NAME_PARAMETER, part->at);
    if (part->part.body)
        outline_block(outliner, part->part.body, part->at);
    else if (part->part.wiring && part->value.kind != SYNTAX_BROKEN)
        outline_wiring(outliner, part->part.wiring);
    outline_leave(outliner, around);
    enter_region(outliner, part->at.offset + part->at.length, net);
}

static void outline_control(Outliner *outliner, const Statement *statement) {
    size_t around = outliner->shadows.count;
    if (statement->control.loop)
        outline_loop(outliner, statement->control.loop, statement->at);
    outline_block(outliner, statement->control.body, statement->at);
    if (statement->control.otherwise)
        outline_block(outliner, statement->control.otherwise, statement->at);
    outline_leave(outliner, around);
}

static void outline_statement(Outliner *outliner, const Statement *statement) {
    outline_expression(outliner, &statement->value);
    switch (statement->kind) {
    case STATEMENT_DIRECTIVE:
        outline_side(outliner, statement->directive.places, NODE_USED, false);
        if (directive_has_formula(statement->directive.kind))
            outline_formula(outliner, statement->value.at);
        break;
    case STATEMENT_PLAY:
        outline_word(outliner, &statement->name, NAME_VOICE, true);
        break;
    case STATEMENT_MIX:
        if (statement->orbit)
            outline_expression(outliner, statement->orbit);
        else
            outline_word(outliner, &statement->name, NAME_VOICE, false);
        break;
    case STATEMENT_FEED:
        outline_node(outliner, &statement->name, NAME_PLACE, NODE_ON_ARC, outliner->owner);
        break;
    case STATEMENT_PLACE:
        outline_node(outliner, &statement->name, NAME_PLACE, NODE_DECLARED, outliner->owner);
        VEC_EACH (group, statement->tokens) {
            outline_expression(outliner, &group->count);
            outline_expression(outliner, &group->colour);
        }
        break;
    case STATEMENT_CHAIN:
        outline_chain(outliner, statement);
        break;
    case STATEMENT_RING:
        outline_node(outliner, &statement->name, NAME_TRANSITION, NODE_STEM, outliner->owner);
        outline_settings(outliner, statement->ring_settings);
        break;
    case STATEMENT_SECTIONS:
        VEC_EACH (section, statement->sections.list) {
            outline_node(outliner, &section->name, NAME_PLACE, NODE_DECLARED, outliner->owner);
            outline_settings(outliner, section->settings);
        }
        break;
    case STATEMENT_FOR:
    case STATEMENT_IF:
        outline_control(outliner, statement);
        break;
    case STATEMENT_PART:
        outline_part(outliner, statement);
        break;
    case STATEMENT_PORTS:
        VEC_EACH (name, statement->ports.names)
            outline_word(outliner, name, NAME_PORT, true);
        break;
    case STATEMENT_JOIN:
        outline_wiring(outliner, statement->part.wiring);
        break;
    default:
        break; // what a header or a `let` names depends on the block that it is in
    }
}

static NameKind kind_of_let(const Statement *let) {
    return let->value.kind == SYNTAX_LAMBDA ? NAME_FUNCTION : NAME_VALUE;
}

static void outline_block(Outliner *outliner, const Block *block, SourceSpan around) {
    size_t shadow_count = outliner->shadows.count;
    VEC_EACH (statement, *block) {
        uint32_t from = statement->at.offset, end = MAX_OF(from, around.offset + around.length);
        outline_statement(outliner, statement);
        if (statement->kind == STATEMENT_LET)
            outline_bind(outliner, &statement->name, kind_of_let(statement),
                         (SourceSpan){from, end - from});
    }
    outline_leave(outliner, shadow_count);
}

static uint32_t net_of_header(Outliner *outliner, const Statement *header) {
    bool named = header && header->name.kind == SYNTAX_NAME;
    return outliner_entity(outliner, NAME_NET, NO_INDEX, named ? header->name.symbol->name : "net");
}

void outline_piece(Outliner *outliner, const Block *piece) {
    enter_region(outliner, 0, net_of_header(outliner, NULL));
    VEC_EACH (statement, *piece) {
        if (statement->kind == STATEMENT_LET)
            outline_bind(outliner, &statement->name, kind_of_let(statement), NOWHERE);
        if (statement->kind == STATEMENT_HEADER && statement->name.kind == SYNTAX_NAME)
            outliner_mention(outliner, statement->name.at, net_of_header(outliner, statement),
                             true);
    }
    VEC_EACH (statement, *piece) {
        if (statement->kind == STATEMENT_HEADER)
            enter_region(outliner, statement->at.offset, net_of_header(outliner, statement));
        outliner->let = statement->kind == STATEMENT_LET ? statement : NULL;
        outliner->defining = outliner->let ? outliner_find(outliner, NAME_VALUE, NO_INDEX,
                                                           statement->name.symbol->name)
                                           : NO_INDEX;
        outline_statement(outliner, statement);
        Entity *net = &outliner->outline.entities.items[outliner->owner];
        if (net->definition.length == 0 &&
            (statement->kind == STATEMENT_HEADER || statement->kind == STATEMENT_FOR ||
             statement_shapes_net(statement)))
            net->definition = (SourceSpan){statement->at.offset, 1};
    }
}
