// An XML document as a tree that remembers where each element stood. Nothing outside the text is
// ever read. Names lose their prefixes, text becomes UTF-8, and <graphics> elements are left out.
#pragma once
#include "engine/base/arena.h"
#include "engine/base/failure.h"
#include "engine/base/text.h"

// Several times deeper than the deepest terms in contest models, and safe to walk by recursion.
enum { XML_DEPTH_MAX = 1000 };

typedef struct Xml Xml;
struct Xml {
    const char *name;
    const char **attributes; // name, value, name, value…, NULL
    const char *text;        // directly inside, without the white space around it
    const Xml *first, *next; // child and sibling
    SourceSpan at;           // the start tag
    uint32_t text_offset;
};

// The root element, in the arena, or NULL on a failure.
const Xml *xml_parse(const char *text, size_t length, Arena *arena, Failure *failure);

#define XML_EACH(child, parent)                                                                    \
    for (const Xml *child = xml_first(parent); child; child = child->next)

// All of these take NULL for an element that is missing, and ignore letter case in names.
const Xml *xml_first(const Xml *element);
bool xml_is(const Xml *element, const char *name);
// `names` are separated by spaces.
bool xml_is_one_of(const Xml *element, const char *names);
const Xml *xml_child(const Xml *element, const char *name);
// Both give "" for what is missing.
const char *xml_attribute(const Xml *element, const char *name);
const char *xml_text(const Xml *element);

// For each byte of the element's text and for its end, the offset in `document` that it came from.
uint32_t *xml_text_offsets(const Xml *element, const char *document, size_t length, Arena *arena);

// A copy in which each run of white space is one `separator`.
const char *one_line(const char *text, char separator, Arena *arena);
