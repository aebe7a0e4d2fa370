#include "views/editor/used_documents.h"

#include "dsl/syntax/names.h"
#include "system/file.h"
#include "system/path.h"
#include "views/editor/context.h"

#include <ctype.h>

UsedFiles document_used_files(const Document *document, const Text *text) {
    return used_files_gather(text, document->path, NULL, file_read_regular);
}

static bool is_utf8(const Text *text) {
    const char *at = text_string(text);
    for (size_t length; (length = character_length(at)) > 0;)
        at += length;
    return at == text_string(text) + text->count;
}

static Document *document_of(const UsedFile *file) {
    char *path = path_absolute(file->path);
    Text uri = {0};
    text_add(&uri, "file://");
    for (const unsigned char *at = (unsigned char *)path; *at; at++)
        text_format(&uri, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X",
                    *at);
    Document *document = document_new(uri.items);
    buffer_replace(&document->buffer, NOWHERE, text_string(&file->text), file->text.count);
    document->revision = 1;
    VEC_FREE(uri);
    free(path);
    return document;
}

UsedDocuments used_documents_open(const Document *document) {
    UsedDocuments used = {0};
    UsedFiles files = document_used_files(document, &document->buffer.text);
    VEC_EACH (file, files.list)
        if (file->text.count <= DOCUMENT_BYTES_MAX && is_utf8(&file->text))
            VEC_PUSH(used, document_of(file));
    used_files_free(&files);
    return used;
}

void used_documents_close(UsedDocuments *used) {
    VEC_EACH (document, *used)
        document_free(*document);
    VEC_FREE(*used);
}

bool entity_is_offered(const Entity *entity) {
    return entity->definition.length > 0 && entity->scope.length == 0 &&
           (entity->kind == NAME_VALUE || entity->kind == NAME_FUNCTION ||
            entity->kind == NAME_PART);
}

UsedName used_name_at(const UsedDocuments *used, Document *document, uint32_t offset) {
    const Outline *own = document_outline(document);
    const Mention *mention = outline_mention_at(own, offset);
    if (used->count == 0 || (mention && own->entities.items[mention->entity].definition.length > 0))
        return (UsedName){0};
    WritingContext context = context_at(document, offset);
    const char *word = document->buffer.text.items + context.typed.offset;
    SourceSpan at = {context.typed.offset, (uint32_t)word_length(word)};
    VEC_EACH (each, *used) {
        const Outline *outline = document_outline(*each);
        VEC_EACH (entity, outline->entities)
            if (entity_is_offered(entity) && context_takes(&context, entity->kind) &&
                strncmp(entity->name, word, at.length) == 0 && !entity->name[at.length])
                return (UsedName){*each, (uint32_t)(entity - outline->entities.items), at};
    }
    return (UsedName){0};
}
