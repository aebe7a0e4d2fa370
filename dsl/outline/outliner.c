#include "dsl/outline/outliner.h"

uint32_t outliner_key(Outliner *outliner, NameKind kind, uint32_t owner, const char *name,
                      size_t length) {
    uint32_t head[] = {kind, owner};
    outliner->key.count = 0;
    VEC_APPEND(outliner->key, head, sizeof head);
    VEC_APPEND(outliner->key, name, length);
    uint32_t key = key_set_add(&outliner->keys, outliner->key.items, outliner->key.count);
    if (key == outliner->meaning.count)
        VEC_PUSH(outliner->meaning, NO_INDEX);
    return key;
}

uint32_t outliner_find(Outliner *outliner, NameKind kind, uint32_t owner, const char *name) {
    uint32_t key = outliner_key(outliner, kind, owner, name, strlen(name));
    return outliner->meaning.items[key];
}

uint32_t outliner_add(Outliner *outliner, NameKind kind, uint32_t owner, const char *name,
                      size_t length) {
    Outline *outline = &outliner->outline;
    char *kept = memcpy(ARENA_NEW(&outline->arena, char, length + 1), name, length);
    VEC_PUSH(outline->entities, (Entity){.kind = kind, .name = kept, .owner = owner});
    return (uint32_t)outline->entities.count - 1;
}

uint32_t outliner_entity(Outliner *outliner, NameKind kind, uint32_t owner, const char *name) {
    uint32_t key = outliner_key(outliner, kind, owner, name, strlen(name));
    if (outliner->meaning.items[key] == NO_INDEX)
        outliner->meaning.items[key] = outliner_add(outliner, kind, owner, name, strlen(name));
    return outliner->meaning.items[key];
}

void outliner_mention(Outliner *outliner, SourceSpan at, uint32_t entity, bool declares) {
    Entity *named = &outliner->outline.entities.items[entity];
    if (declares && !named->is_declared) {
        named->definition = at;
        named->is_declared = true;
    }
    VEC_PUSH(outliner->outline.mentions, (Mention){at, entity, named->kind, declares});
}

static int by_offset(const void *left, const void *right) {
    const Mention *a = left, *b = right;
    return COMPARE(a->at.offset, b->at.offset);
}

Outline outline_of(const char *text) {
    Diagnostics ignored = {0};
    Reporter reporter = {
        .diagnostics = &ignored, .text = text, .piece_length = (uint32_t)strlen(text)};
    Outliner outliner = {
        .parser = {.scanner.text = text, .store = store_new(NULL), .reporter = &reporter},
        .defining = NO_INDEX};
    Block piece = parse_piece(&outliner.parser);
    outline_piece(&outliner, &piece);
    outline_resolve_nodes(&outliner);
    VEC_SORT(outliner.outline.mentions, by_offset);
    store_free(outliner.parser.store);
    parser_free(&outliner.parser);
    key_set_free(&outliner.keys);
    VEC_FREE(outliner.meaning);
    VEC_FREE(outliner.key);
    VEC_FREE(outliner.shadows);
    VEC_FREE(outliner.nodes);
    VEC_FREE(outliner.relays);
    VEC_FREE(outliner.passed);
    reporter_finish(&reporter, 0);
    diagnostics_free(&ignored);
    return outliner.outline;
}

void outline_free(Outline *outline) {
    VEC_FREE(outline->entities);
    VEC_FREE(outline->mentions);
    VEC_FREE(outline->globs);
    VEC_FREE(outline->regions);
    arena_free(&outline->arena);
}

const Mention *outline_mention_at(const Outline *outline, uint32_t offset) {
    const Mention *found = NULL;
    VEC_EACH (mention, outline->mentions) {
        if (mention->at.offset > offset)
            break;
        found = mention;
    }
    return found && offset <= found->at.offset + found->at.length ? found : NULL;
}

uint32_t outline_owner_at(const Outline *outline, uint32_t offset) {
    uint32_t owner = NO_INDEX;
    VEC_EACH (region, outline->regions)
        owner = region->offset <= offset ? region->owner : owner;
    return owner;
}
