// A name may be computed, matched by a `*` or hidden by another, so a rename is tried out first,
// and given only if the piece still loads with the same names meaning the same things.
#include "dsl/load.h"
#include "dsl/syntax/names.h"
#include "views/editor/answers.h"
#include "views/editor/used_documents.h"

static const Mention *renamable(const EditorQuery *query) {
    const Outline *outline = document_outline(query->document);
    const Mention *mention = outline_mention_at(outline, query->offset);
    const Entity *entity = mention ? &outline->entities.items[mention->entity] : NULL;
    if (entity && entity->definition.length > 0 &&
        (entity->kind != NAME_NET || entity->is_declared))
        return mention;
    failure_set(query->refusal, NOWHERE, "there is no name here that the piece defines");
    return NULL;
}

json_t *answer_prepare_rename(const EditorQuery *query) {
    const Mention *mention = renamable(query);
    return mention ? buffer_range(&query->document->buffer, mention->at) : NULL;
}

static Text renamed_text(const Text *text, const Outline *outline, uint32_t entity,
                         const char *name) {
    Text renamed = {0};
    uint32_t done = 0;
    VEC_EACH (mention, outline->mentions) {
        if (mention->entity != entity || renamed.count > 2 * DOCUMENT_BYTES_MAX)
            continue;
        text_append(&renamed, text->items + done, mention->at.offset - done);
        text_add(&renamed, name);
        done = mention->at.offset + mention->at.length;
    }
    text_append(&renamed, text->items + done, text->count - done);
    return renamed;
}

static Piece *load_or_refuse(const Document *document, const Text *text, const char *opening,
                             Failure *refusal) {
    Diagnostics diagnostics = {0};
    UsedFiles used = document_used_files(document, text);
    Piece *piece =
        load_piece(text_string(text), text->count, (LoadOptions){.used = &used}, &diagnostics);
    used_files_free(&used);
    VEC_EACH (each, diagnostics.list)
        if (each->severity == SEVERITY_ERROR)
            failure_set(refusal, NOWHERE, "%s: %s", opening, each->message);
    diagnostics_free(&diagnostics);
    return piece;
}

// Mentions of one thing must still be mentions of one thing, and of no other.
static bool names_agree(const Outline *a, const Outline *b) {
    uint32_t *first_in_a = NEW(uint32_t, a->entities.count);
    uint32_t *first_in_b = NEW(uint32_t, b->entities.count);
    bool agree = a->mentions.count == b->mentions.count && a->globs.count == b->globs.count;
    for (uint32_t i = 0; agree && i < a->mentions.count; i++) {
        uint32_t *was = &first_in_a[a->mentions.items[i].entity];
        uint32_t *is = &first_in_b[b->mentions.items[i].entity];
        agree = *was == *is;
        *was = *is = i + 1;
    }
    free(first_in_a);
    free(first_in_b);
    return agree;
}

static bool arcs_agree(const Net *a, const Net *b) {
    bool agree = a->place_count == b->place_count && a->transition_count == b->transition_count;
    for (uint32_t t = 0; agree && t < a->transition_count; t++) {
        const Transition *was = &a->transitions[t], *is = &b->transitions[t];
        agree = memcmp(was->first_arc, is->first_arc, sizeof is->first_arc) == 0;
        for (uint32_t i = 0; agree && i < is->first_arc[ARC_KINDS]; i++)
            agree = was->arcs[i].place == is->arcs[i].place;
    }
    return agree;
}

static bool matches_agree(const Glob *was, const Glob *is, const Net *a, const Net *b) {
    const KeySet *before = was->kind == NAME_PLACE ? &a->place_names : &a->transition_names;
    const KeySet *after = was->kind == NAME_PLACE ? &b->place_names : &b->transition_names;
    for (size_t i = 0; i < before->keys.count; i++)
        if (glob_matches(was->text, before->keys.items[i].bytes) !=
            glob_matches(is->text, after->keys.items[i].bytes))
            return false;
    return true;
}

static bool pieces_agree(const Outline *before, const Outline *after, const Piece *a,
                         const Piece *b, Failure *refusal) {
    bool agree = names_agree(before, after) && a->nets.count == b->nets.count;
    for (size_t n = 0; agree && n < a->nets.count; n++)
        agree = arcs_agree(a->nets.items[n], b->nets.items[n]);
    if (!agree)
        return failure_set(refusal, NOWHERE,
                           "that would change the piece: the new name is taken, or the old one "
                           "is also computed somewhere");
    for (size_t i = 0; i < before->globs.count; i++) {
        const Glob *glob = &before->globs.items[i];
        uint32_t only = glob->owner == NO_INDEX
                            ? NO_INDEX
                            : piece_find_net(a, before->entities.items[glob->owner].name);
        for (size_t n = 0; n < a->nets.count; n++)
            if ((only == NO_INDEX || only == n) &&
                !matches_agree(glob, &after->globs.items[i], a->nets.items[n], b->nets.items[n]))
                return failure_set(refusal, NOWHERE, "that would change what '%s' matches",
                                   glob->text);
    }
    return true;
}

static bool is_harmless(Document *document, uint32_t entity, const char *name, Failure *refusal) {
    const Outline *before = document_outline(document);
    Text text = renamed_text(&document->buffer.text, before, entity, name);
    Piece *a =
        load_or_refuse(document, &document->buffer.text, "mend the piece before renaming", refusal);
    Piece *b = a ? load_or_refuse(document, &text, "that would break the piece", refusal) : NULL;
    Outline after = outline_of(b ? text.items : "");
    bool harmless = b && pieces_agree(before, &after, a, b, refusal);
    outline_free(&after);
    piece_free(a);
    piece_free(b);
    VEC_FREE(text);
    return harmless;
}

json_t *answer_rename(const EditorQuery *query) {
    Document *document = query->document;
    const Outline *outline = document_outline(document);
    const Mention *here = renamable(query);
    const char *name = json_string_value(json_object_get(query->parameters, "newName"));
    if (!here)
        return NULL;
    const Entity *entity = &outline->entities.items[here->entity];
    bool may_be_joined =
        !entity->is_stem && (entity->kind == NAME_PLACE || entity->kind == NAME_TRANSITION ||
                             entity->kind == NAME_PORT);
    if (!name || !(may_be_joined ? name_is_plain : name_is_identifier)(name)) {
        failure_set(query->refusal, NOWHERE,
                    "this name must start with a letter, and hold only letters, digits%s",
                    may_be_joined ? ", '_', '.' and '-'" : " and '_', and be no keyword");
        return NULL;
    }
    if (!is_harmless(document, here->entity, name, query->refusal))
        return NULL;
    json_t *edits = json_array();
    VEC_EACH (mention, outline->mentions)
        if (mention->entity == here->entity)
            json_array_append_new(edits, json_pack("{so ss}", "range",
                                                   buffer_range(&document->buffer, mention->at),
                                                   "newText", name));
    return json_pack("{s{so}}", "changes", document->uri, edits);
}
