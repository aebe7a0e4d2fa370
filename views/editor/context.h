// Which kinds of name may be typed at a point in the text, for completion and hover. A statement
// that is being typed seldom parses, so this looks only at the characters of its line.
#pragma once
#include "views/editor/document.h"

typedef struct {
    unsigned kinds;   // a bit for each NameKind
    uint32_t owner;   // whose places, transitions and ports; NO_INDEX for every net's
    SourceSpan typed; // the start of the word, up to the point
    bool directives, keywords;
    const char *words; // others that fit here, with a space after each
} WritingContext;

WritingContext context_at(Document *document, uint32_t offset);

static inline bool context_takes(const WritingContext *context, NameKind kind) {
    return context->kinds >> kind & 1;
}
