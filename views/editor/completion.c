#include "dsl/syntax/tree.h"
#include "engine/pattern/functions.h"
#include "views/editor/answers.h"
#include "views/editor/context.h"
#include "views/editor/sounds.h"
#include "views/editor/used_documents.h"

#include <strings.h>

// Nobody scrolls further; the editor is told to ask again as the word grows.
enum { ITEMS_MAX = 400 };

// The protocol's CompletionItemKind.
enum { ITEM_FUNCTION = 3, ITEM_KEYWORD = 14, ITEM_ENUM_MEMBER = 20 };
static const int ITEM_KINDS[NAME_KINDS] = {
    [NAME_NET] = 9,    [NAME_PLACE] = 10,   [NAME_TRANSITION] = 23,
    [NAME_VALUE] = 21, [NAME_FUNCTION] = 3, [NAME_PARAMETER] = 6,
    [NAME_COLOUR] = 6, [NAME_PART] = 7,     [NAME_PORT] = 8};

typedef struct {
    const char *typed;
    size_t typed_length;
    json_t *range, *items;
    KeySet offered;
    bool is_incomplete;
} Menu;

// The item, for the caller to add to; NULL if it is not wanted.
static json_t *offer(Menu *menu, const char *label, int kind, const char *detail) {
    size_t before = menu->offered.keys.count;
    if (strncasecmp(label, menu->typed, menu->typed_length) != 0)
        return NULL;
    menu->is_incomplete |= before == ITEMS_MAX;
    if (before == ITEMS_MAX || key_set_add(&menu->offered, label, strlen(label)) < before)
        return NULL;
    json_t *item = json_pack("{so si so* s{sO so}}", "label", json_of_text(label), "kind", kind,
                             "detail", detail ? json_of_text(detail) : NULL, "textEdit", "range",
                             menu->range, "newText", json_of_text(label));
    json_array_append_new(menu->items, item);
    return item;
}

static void offer_words(Menu *menu, const char *words) {
    for (size_t length; *words; words += length + 1) {
        char *word = strndup(words, length = strcspn(words, " "));
        offer(menu, word, ITEM_KEYWORD, NULL);
        free(word);
    }
}

static void offer_sound(void *menu, const char *name, const char *detail) {
    offer(menu, name, ITEM_ENUM_MEMBER, detail);
}

static void offer_function(Menu *menu, const Function *function) {
    Text signature = {0};
    function_write_signature(&signature, function);
    const char *name = function_name(function);
    for (size_t alias = 0; name; name = function_alias(function, alias++)) {
        json_t *item = offer(menu, name, ITEM_FUNCTION, signature.items);
        if (item)
            json_object_set_new(item, "documentation", json_string(function_help(function)));
    }
    VEC_FREE(signature);
}

// A half-typed name is a node too, once the text has loaded with it.
static void offer_node(Menu *menu, const char *name, int kind, const Net *net) {
    if (strlen(name) != menu->typed_length || strncmp(name, menu->typed, menu->typed_length) != 0)
        offer(menu, name, kind, net->name);
}

// Computed names are known only from the last text that loaded.
static void offer_loaded_nodes(Menu *menu, const WritingContext *context, const Net *net) {
    for (uint32_t p = 0; context_takes(context, NAME_PLACE) && p < net->place_count; p++)
        offer_node(menu, net->places[p].name, ITEM_KINDS[NAME_PLACE], net);
    for (uint32_t t = 0; context_takes(context, NAME_TRANSITION) && t < net->transition_count; t++)
        offer_node(menu, net->transitions[t].name, ITEM_KINDS[NAME_TRANSITION], net);
}

static void offer_entities(Menu *menu, const WritingContext *context, Document *document) {
    const Outline *outline = document_outline(document);
    uint32_t offset = context->typed.offset;
    VEC_EACH (entity, outline->entities) {
        const Entity *owner =
            entity->owner == NO_INDEX ? NULL : &outline->entities.items[entity->owner];
        bool is_near = !owner || entity->owner == context->owner ||
                       (context->owner == NO_INDEX && owner->kind == NAME_NET);
        bool in_scope =
            entity->scope.length == 0 || (offset >= entity->scope.offset &&
                                          offset <= entity->scope.offset + entity->scope.length);
        if (context_takes(context, entity->kind) && is_near && in_scope && !entity->is_stem &&
            entity->definition.length > 0 && entity->definition.offset != offset)
            offer(menu, entity->name, ITEM_KINDS[entity->kind], owner ? owner->name : NULL);
    }
    for (uint32_t i = 0; i < outline->entities.count; i++) {
        const Net *net =
            context->owner == NO_INDEX || context->owner == i ? document_net(document, i) : NULL;
        if (net)
            offer_loaded_nodes(menu, context, net);
    }
}

static void offer_used(Menu *menu, const WritingContext *context, const Document *document) {
    UsedDocuments used = used_documents_open(document);
    VEC_EACH (each, used) {
        const Outline *outline = document_outline(*each);
        VEC_EACH (entity, outline->entities)
            if (entity_is_offered(entity) && context_takes(context, entity->kind))
                offer(menu, entity->name, ITEM_KINDS[entity->kind], path_name((*each)->path));
    }
    used_documents_close(&used);
}

json_t *answer_completion(const EditorQuery *query) {
    Document *document = query->document;
    WritingContext context = context_at(document, query->offset);
    Menu menu = {document->buffer.text.items + context.typed.offset, context.typed.length,
                 buffer_range(&document->buffer, context.typed), .items = json_array()};
    offer_words(&menu, context.words);
    offer_words(&menu, context.keywords ? "let play ring sections feed for if part join use " : "");
    for (DirectiveKind kind = 0; context.directives && kind < DIRECTIVE_KINDS; kind++)
        offer(&menu, directive_name(kind), ITEM_KEYWORD, NULL);
    offer_entities(&menu, &context, document);
    offer_used(&menu, &context, document);
    for (size_t i = 0; context_takes(&context, NAME_BUILT_IN) && i < function_count(); i++)
        offer_function(&menu, function_at(i));
    if (context_takes(&context, NAME_SOUND)) {
        Sounds sounds = sounds_open(document->compiled ? &document->compiled->source : NULL);
        sounds_each(&sounds, offer_sound, &menu);
        sounds_close(&sounds);
    }
    json_decref(menu.range);
    key_set_free(&menu.offered);
    return json_pack("{sb so}", "isIncomplete", menu.is_incomplete, "items", menu.items);
}
