// The names of places and transitions. They may be computed, so those that share a first word with
// a ring, a part or a `{…}` name are all taken for mentions of that word.
#include "dsl/outline/outliner.h"

#include "dsl/lower/loader.h"

// Keys of this kind are stems.
#define STEM NAME_KINDS

void outline_node(Outliner *outliner, const Syntax *name, NameKind kind, NodeRole role,
                  uint32_t owner) {
    bool computed = name->kind == SYNTAX_TEMPLATE;
    const Syntax *word = computed && name->count > 0 ? name->items : name;
    NodeName node = {NULL, word->at, computed, kind, role, owner, name};
    outline_expression(outliner, name);
    if (word->kind == SYNTAX_WORD)
        node.name = word->word;
    else if (word->kind == SYNTAX_CONSTANT && value_is(word->constant, VALUE_TEXT))
        node.name = value_string(word->constant);
    else
        return;
    if (outliner->parser.scanner.text[node.at.offset] == '\'')
        node.at = (SourceSpan){node.at.offset + 1, node.at.length - 2};
    if (node.at.length > 0)
        VEC_PUSH(outliner->nodes, node);
}

static uint32_t *stem_of(Outliner *outliner, uint32_t owner, const char *name) {
    uint32_t key = outliner_key(outliner, STEM, owner, name, word_length(name));
    return &outliner->meaning.items[key];
}

void outline_instance(Outliner *outliner, uint32_t part) {
    *stem_of(outliner, outliner->owner, outliner->outline.entities.items[part].name) = part;
}

static bool makes_stem(const NodeName *node) {
    return word_length(node->name) > 0 &&
           (node->role == NODE_STEM || (node->computed && node->role != NODE_USED));
}

static void add_stem(Outliner *outliner, const NodeName *node) {
    uint32_t *stem = stem_of(outliner, node->owner, node->name);
    if (*stem != NO_INDEX)
        return;
    *stem = outliner_add(outliner, node->kind, node->owner, node->name, word_length(node->name));
    outliner->outline.entities.items[*stem].is_stem = true;
}

// Lets a name whose net is not known be found, if only one net has it.
static void offer_to_all(Outliner *outliner, NameKind kind, uint32_t entity) {
    const Outline *outline = &outliner->outline;
    const Entity *named = &outline->entities.items[entity];
    if (named->owner == NO_INDEX || outline->entities.items[named->owner].kind != NAME_NET)
        return;
    uint32_t key = outliner_key(outliner, kind, NO_INDEX, named->name, strlen(named->name));
    uint32_t *only = &outliner->meaning.items[key];
    *only = *only == NO_INDEX || *only == entity ? entity : named->owner;
}

// The `one` of `bit.4.one` or `bit.{i}.one`, where `bit` is a part.
static void resolve_within_part(Outliner *outliner, const NodeName *node, uint32_t part) {
    const char *text = node->name;
    SourceSpan at = node->at;
    if (node->computed) {
        const Syntax *last = node->written ? &node->written->items[node->written->count - 1] : NULL;
        if (!last || last->kind != SYNTAX_WORD)
            return;
        text = last->word;
        at = last->at;
    }
    if (at.length != strlen(text) || at.length > NAME_LENGTH_MAX)
        return;
    for (const char *rest = text; (rest = strchr(rest, '.'));) {
        uint32_t entity = outliner_find(outliner, node->kind, part, ++rest);
        uint32_t before = (uint32_t)(rest - text);
        if (entity != NO_INDEX) {
            outliner_mention(outliner, (SourceSpan){at.offset + before, at.length - before}, entity,
                             false);
            return;
        }
    }
}

static void resolve(Outliner *outliner, const NodeName *node);

// In a formula: `song.chorus`, or a net as its own voice. Returns whether the name starts so.
static bool resolve_net_name(Outliner *outliner, const NodeName *node) {
    uint32_t length = (uint32_t)word_length(node->name);
    const char *name = arena_format(&outliner->parser.arena, "%.*s", (int)length, node->name);
    uint32_t net = outliner_find(outliner, NAME_NET, NO_INDEX, name);
    if (node->written || net == NO_INDEX ||
        node->name[length] != (node->kind == NAME_VOICE ? '\0' : '.'))
        return false;
    outliner_mention(outliner, (SourceSpan){node->at.offset, length}, net, false);
    NodeName rest = *node;
    rest.name += length + 1;
    rest.at = (SourceSpan){node->at.offset + length + 1, node->at.length - length - 1};
    rest.owner = net;
    if (node->kind != NAME_VOICE && rest.at.length > 0)
        resolve(outliner, &rest);
    return true;
}

static void resolve(Outliner *outliner, const NodeName *node) {
    Outline *outline = &outliner->outline;
    uint32_t stem_length = (uint32_t)word_length(node->name);
    bool is_glob = node->role == NODE_USED && strchr(node->name, '*');
    bool goes_on = node->computed || node->role == NODE_STEM || node->name[stem_length];
    uint32_t entity = goes_on ? *stem_of(outliner, node->owner, node->name) : NO_INDEX;
    bool by_stem = entity != NO_INDEX;
    if (!by_stem && !node->computed && !is_glob)
        entity = (node->role == NODE_USED ? outliner_find : outliner_entity)(
            outliner, node->kind, node->owner, node->name);
    if (entity == NO_INDEX && resolve_net_name(outliner, node))
        return;
    if (is_glob && !node->computed)
        VEC_PUSH(outline->globs,
                 (Glob){arena_format(&outline->arena, "%s", node->name), node->kind, node->owner});
    if (entity == NO_INDEX || outline->entities.items[entity].kind == NAME_NET)
        return;
    SourceSpan at = {node->at.offset, by_stem ? stem_length : node->at.length};
    Entity *named = &outline->entities.items[entity];
    if (named->definition.length == 0)
        named->definition = at;
    outliner_mention(outliner, at, entity,
                     node->role >= NODE_DECLARED && (!by_stem || makes_stem(node)));
    VEC_LAST(outline->mentions).kind = node->kind;
    if (named->kind == NAME_PART)
        resolve_within_part(outliner, node, entity);
    else if (node->role != NODE_USED)
        offer_to_all(outliner, by_stem ? STEM : node->kind, entity);
}

void outline_resolve_nodes(Outliner *outliner) {
    VEC_EACH (passed, outliner->passed) {
        uint32_t index = outliner->meaning.items[passed->key];
        if (index != NO_INDEX)
            outline_node(outliner, passed->text, outliner->relays.items[index].kind, NODE_USED,
                         outliner->relays.items[index].owner);
    }
    VEC_EACH (node, outliner->nodes)
        if (makes_stem(node))
            add_stem(outliner, node);
    VEC_EACH (node, outliner->nodes)
        if (node->role != NODE_USED)
            resolve(outliner, node);
    VEC_EACH (node, outliner->nodes)
        if (node->role == NODE_USED)
            resolve(outliner, node);
}
