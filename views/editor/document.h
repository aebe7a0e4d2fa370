// A file that is open in the editor.
#pragma once
#include "dsl/outline/outline.h"
#include "live/version.h"
#include "views/editor/buffer.h"

// Some 50,000 lines. A longer text is followed, so that it can be cut down, but not read.
enum { DOCUMENT_BYTES_MAX = 2 << 20 };

typedef enum { REVIEWED_NOT, REVIEWED_AT_A_GLANCE, REVIEWED_FULLY } Reviewed;

typedef struct {
    char *uri;
    char *path; // NULL unless it is a file
    json_int_t version;
    uint64_t revision; // no other text of any document has the same
    Buffer buffer;
    Outline outline;
    uint64_t outlined; // the revision that the outline is of
    Reviewed reviewed;
    double changed_at;
    Version *compiled;     // the last text that loaded, or NULL
    Strings fates;         // of its nets
    uint64_t loaded;       // the revision that it is
    json_t *lens_requests; // the ids of those that wait for a review
} Document;

Document *document_new(const char *uri);
void document_free(Document *document);

// Applies a TextDocumentContentChangeEvent; false if it is not one.
bool document_change(Document *document, const json_t *change);

static inline bool document_is_too_long(const Document *document) {
    return document->buffer.text.count > DOCUMENT_BYTES_MAX;
}

const Outline *document_outline(Document *document);
// As it last loaded; NULL if the entity is no net, or was none then.
const Net *document_net(Document *document, uint32_t entity);
// What that net does; NULL likewise.
const char *document_fate(Document *document, uint32_t entity);
