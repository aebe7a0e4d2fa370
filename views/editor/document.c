#include "views/editor/document.h"

#include "system/clock.h"

#include <ctype.h>

static char *path_of(const char *uri) {
    static const char SCHEME[] = "file://";
    const char *at = strncmp(uri, SCHEME, strlen(SCHEME)) == 0 ? uri + strlen(SCHEME) : "";
    Text path = {0};
    for (at += strcspn(at, "/"); *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_append(&path, &byte, 1);
    }
    return path.items;
}

Document *document_new(const char *uri) {
    Document *document = NEW(Document, 1);
    document->uri = strdup(uri);
    document->path = path_of(uri);
    document->lens_requests = json_array();
    buffer_replace(&document->buffer, NOWHERE, "", 0);
    return document;
}

void document_free(Document *document) {
    free(document->uri);
    free(document->path);
    buffer_free(&document->buffer);
    outline_free(&document->outline);
    version_release(document->compiled);
    strings_free(&document->fates);
    json_decref(document->lens_requests);
    free(document);
}

bool document_change(Document *document, const json_t *change) {
    static uint64_t revisions;
    Buffer *buffer = &document->buffer;
    const json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
    uint32_t from = 0, to = (uint32_t)buffer->text.count;
    if (!json_is_string(text) || buffer->text.count + json_string_length(text) > INT32_MAX)
        return false;
    if (range && !json_is_null(range) &&
        !(buffer_offset(buffer, json_object_get(range, "start"), &from) &&
          buffer_offset(buffer, json_object_get(range, "end"), &to) && from <= to))
        return false;
    buffer_replace(buffer, (SourceSpan){from, to - from}, json_string_value(text),
                   json_string_length(text));
    document->revision = ++revisions;
    document->reviewed = REVIEWED_NOT;
    document->changed_at = monotonic_seconds();
    return true;
}

const Outline *document_outline(Document *document) {
    if (document->outlined != document->revision) {
        outline_free(&document->outline);
        document->outline =
            outline_of(document_is_too_long(document) ? "" : document->buffer.text.items);
        document->outlined = document->revision;
    }
    return &document->outline;
}

static uint32_t net_index(Document *document, uint32_t entity) {
    const Outline *outline = document_outline(document);
    return document->compiled && entity != NO_INDEX &&
                   outline->entities.items[entity].kind == NAME_NET
               ? piece_find_net(document->compiled->source.piece,
                                outline->entities.items[entity].name)
               : NO_INDEX;
}

const Net *document_net(Document *document, uint32_t entity) {
    uint32_t index = net_index(document, entity);
    return index == NO_INDEX ? NULL : document->compiled->source.piece->nets.items[index];
}

const char *document_fate(Document *document, uint32_t entity) {
    uint32_t index = net_index(document, entity);
    return index == NO_INDEX ? NULL : document->fates.items[index];
}
