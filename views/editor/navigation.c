// Answers that only list names: where one is defined or used, a file's symbols, and its colours.
#include "views/editor/answers.h"
#include "views/editor/used_documents.h"

// The protocol's own token types and numbers for symbols, so that every theme has them.
static const struct {
    const char *token_type;
    int symbol_kind; // 0 for what is no part of a file's outline
} LOOKS[NAME_KINDS] = {
    [NAME_NET] = {"namespace", 3},       [NAME_PLACE] = {"property", 7},
    [NAME_TRANSITION] = {"event", 24},   [NAME_VOICE] = {"type", 19},
    [NAME_VALUE] = {"variable", 14},     [NAME_FUNCTION] = {"function", 12},
    [NAME_PARAMETER] = {"parameter", 0}, [NAME_COLOUR] = {"typeParameter", 0},
    [NAME_PART] = {"class", 5},          [NAME_PORT] = {"interface", 0},
    [NAME_BUILT_IN] = {"method", 0},     [NAME_SOUND] = {"enumMember", 0},
};

enum { MODIFIER_DECLARATION = 1, MODIFIER_DEFAULT_LIBRARY = 2 };

static json_t *location(Document *document, SourceSpan at) {
    return json_pack("{ss so}", "uri", document->uri, "range", buffer_range(&document->buffer, at));
}

static json_t *definition_in_used(const EditorQuery *query) {
    UsedDocuments used = used_documents_open(query->document);
    UsedName name = used_name_at(&used, query->document, query->offset);
    json_t *found =
        name.document
            ? location(name.document, name.document->outline.entities.items[name.entity].definition)
            : NULL;
    used_documents_close(&used);
    return found;
}

json_t *answer_definition(const EditorQuery *query) {
    const Outline *outline = document_outline(query->document);
    const Mention *here = outline_mention_at(outline, query->offset);
    SourceSpan at = here ? outline->entities.items[here->entity].definition : NOWHERE;
    // Many transitions bind the same name, and the nearest arc is the one that is meant.
    for (const Mention *each = outline->mentions.items;
         here && here->kind == NAME_COLOUR && each <= here; each++)
        if (each->entity == here->entity && each->declares)
            at = each->at;
    return at.length > 0 ? location(query->document, at) : definition_in_used(query);
}

json_t *answer_references(const EditorQuery *query) {
    const Outline *outline = document_outline(query->document);
    const Mention *here = outline_mention_at(outline, query->offset);
    if (!here)
        return NULL;
    bool with_definition = json_is_true(json_at(query->parameters, "context.includeDeclaration"));
    SourceSpan definition = outline->entities.items[here->entity].definition;
    json_t *found = json_array();
    VEC_EACH (mention, outline->mentions)
        if (mention->entity == here->entity &&
            (with_definition || memcmp(&mention->at, &definition, sizeof definition) != 0))
            json_array_append_new(found, location(query->document, mention->at));
    return found;
}

json_t *answer_symbols(const EditorQuery *query) {
    const Outline *outline = document_outline(query->document);
    const Entity *entities = outline->entities.items;
    json_t *symbols = json_array();
    VEC_EACH (mention, outline->mentions) {
        const Entity *entity = &entities[mention->entity];
        if (LOOKS[entity->kind].symbol_kind == 0 || entity->scope.length > 0 ||
            entity->definition.length == 0 || entity->definition.offset != mention->at.offset)
            continue;
        json_array_append_new(
            symbols, json_pack("{ss si so ss*}", "name", entity->name, "kind",
                               LOOKS[entity->kind].symbol_kind, "location",
                               location(query->document, mention->at), "containerName",
                               entity->owner == NO_INDEX ? NULL : entities[entity->owner].name));
    }
    return symbols;
}

json_t *semantic_token_legend(void) {
    json_t *types = json_array();
    for (size_t kind = 0; kind < NAME_KINDS; kind++)
        json_array_append_new(types, json_string(LOOKS[kind].token_type));
    return json_pack("{so s[ss]}", "tokenTypes", types, "tokenModifiers", "declaration",
                     "defaultLibrary");
}

json_t *answer_semantic_tokens(const EditorQuery *query) {
    Buffer *buffer = &query->document->buffer;
    const Outline *outline = document_outline(query->document);
    json_t *data = json_array();
    TextPosition last = {0};
    VEC_EACH (mention, outline->mentions) {
        TextPosition start = buffer_position(buffer, mention->at.offset);
        TextPosition end = buffer_position(buffer, mention->at.offset + mention->at.length);
        uint32_t token[] = {start.line - last.line,
                            start.character - (start.line == last.line ? last.character : 0),
                            end.character - start.character, mention->kind,
                            mention->kind == NAME_BUILT_IN ? MODIFIER_DEFAULT_LIBRARY
                            : mention->declares            ? MODIFIER_DECLARATION
                                                           : 0};
        for (size_t i = 0; i < COUNT_OF(token); i++)
            json_array_append_new(data, json_integer(token[i]));
        last = start;
    }
    return json_pack("{so}", "data", data);
}
