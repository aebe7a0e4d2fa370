#include "models/xml.h"

#include <ctype.h>
#include <expat.h>
#include <strings.h>

typedef struct {
    Xml *element, *last_child;
    size_t text_start;
} OpenElement;

typedef struct {
    XML_Parser parser;
    Arena *arena;
    Failure *failure;
    const Xml *root;
    VEC(OpenElement) open;
    Text text;      // of all open elements, outermost first
    size_t skipped; // depth within an element that is left out
} XmlReader;

static SourceSpan current_span(const XmlReader *reader) {
    XML_Index offset = XML_GetCurrentByteIndex(reader->parser);
    int length = XML_GetCurrentByteCount(reader->parser);
    return (SourceSpan){(uint32_t)MAX_OF(offset, 0), (uint32_t)MAX_OF(length, 1)};
}

static const char *copy(Arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string) + 1, 1);
}

static void start_element(void *context, const char *name, const char **attributes) {
    XmlReader *reader = context;
    const char *colon = strrchr(name, ':');
    name = colon ? colon + 1 : name;
    if (reader->open.count + reader->skipped >= XML_DEPTH_MAX) {
        failure_set(reader->failure, current_span(reader),
                    "elements are nested more than %d deep, which is the limit", XML_DEPTH_MAX);
        XML_StopParser(reader->parser, false);
    }
    if (reader->skipped > 0 || (reader->root && strcmp(name, "graphics") == 0)) {
        reader->skipped++;
        return;
    }
    size_t count = 0;
    while (attributes[count])
        count++;
    Xml *element = ARENA_NEW(reader->arena, Xml, 1);
    *element = (Xml){.name = copy(reader->arena, name),
                     .attributes = ARENA_NEW(reader->arena, const char *, count + 1),
                     .text = "",
                     .at = current_span(reader)};
    for (size_t i = 0; i < count; i++)
        element->attributes[i] = copy(reader->arena, attributes[i]);
    if (reader->root) {
        OpenElement *parent = &VEC_LAST(reader->open);
        *(parent->last_child ? &parent->last_child->next : &parent->element->first) = element;
        parent->last_child = element;
    } else {
        reader->root = element;
    }
    VEC_PUSH(reader->open, (OpenElement){element, NULL, reader->text.count});
}

static void end_element(void *context, const char *name) {
    (void)name;
    XmlReader *reader = context;
    if (reader->skipped > 0) {
        reader->skipped--;
        return;
    }
    OpenElement closed = reader->open.items[--reader->open.count];
    if (reader->text.count == closed.text_start)
        return;
    while (isspace((unsigned char)VEC_LAST(reader->text)))
        reader->text.count--;
    reader->text.items[reader->text.count] = '\0';
    closed.element->text = copy(reader->arena, reader->text.items + closed.text_start);
    reader->text.count = closed.text_start;
}

static void add_text(void *context, const char *text, int length) {
    XmlReader *reader = context;
    if (reader->skipped > 0)
        return;
    int blank = 0;
    if (reader->text.count == VEC_LAST(reader->open).text_start) {
        while (blank < length && isspace((unsigned char)text[blank]))
            blank++;
        if (blank == length)
            return;
        VEC_LAST(reader->open).element->text_offset = current_span(reader).offset + (uint32_t)blank;
    }
    text_append(&reader->text, text + blank, (size_t)(length - blank));
}

static void refuse_entity(void *context, const char *name, int is_parameter) {
    (void)is_parameter;
    XmlReader *reader = context;
    failure_set(reader->failure, current_span(reader),
                "`%s` lies outside this file, and nothing external is ever read", name);
    XML_StopParser(reader->parser, false);
}

static int refuse_external(XML_Parser parser, const char *context, const char *base,
                           const char *system_id, const char *public_id) {
    (void)context, (void)base, (void)public_id;
    refuse_entity(XML_GetUserData(parser), system_id, false);
    return XML_STATUS_ERROR;
}

const Xml *xml_parse(const char *text, size_t length, Arena *arena, Failure *failure) {
    XmlReader reader = {.parser = XML_ParserCreate(NULL), .arena = arena, .failure = failure};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetSkippedEntityHandler(reader.parser, refuse_entity);
    XML_SetExternalEntityRefHandler(reader.parser, refuse_external);
    if (length > INT32_MAX / 2)
        failure_set(failure, NOWHERE, "the file is larger than 1 GiB, which is the limit");
    else if (XML_Parse(reader.parser, text, (int)length, true) != XML_STATUS_OK)
        failure_set(failure, (SourceSpan){current_span(&reader).offset, 1},
                    "this is not well-formed XML: %s",
                    XML_ErrorString(XML_GetErrorCode(reader.parser)));
    XML_ParserFree(reader.parser);
    VEC_FREE(reader.open);
    VEC_FREE(reader.text);
    return failure->failed ? NULL : reader.root;
}

const Xml *xml_first(const Xml *element) {
    return element ? element->first : NULL;
}

bool xml_is(const Xml *element, const char *name) {
    return element && strcasecmp(element->name, name) == 0;
}

bool xml_is_one_of(const Xml *element, const char *names) {
    return element && is_one_of(element->name, names);
}

const Xml *xml_child(const Xml *element, const char *name) {
    XML_EACH(child, element) {
        if (xml_is(child, name))
            return child;
    }
    return NULL;
}

const char *xml_attribute(const Xml *element, const char *name) {
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (strcasecmp(element->attributes[i], name) == 0)
            return element->attributes[i + 1];
    return "";
}

const char *xml_text(const Xml *element) {
    return element ? element->text : "";
}

// How many bytes of the document became the character that `decoded` starts with.
static size_t written_size(const char *written, size_t room, const char *decoded, size_t size) {
    const char *semicolon = memchr(written, ';', MIN_OF(room, sizeof "&#x10FFFF"));
    if (*written == '&' && semicolon)
        return (size_t)(semicolon - written) + 1;
    if (room > 1 && written[0] == '\r' && written[1] == '\n')
        return 2;
    return size <= room && memcmp(written, decoded, size) == 0 ? size : 1;
}

uint32_t *xml_text_offsets(const Xml *element, const char *document, size_t length, Arena *arena) {
    const char *text = element->text;
    size_t count = strlen(text), at = element->text_offset;
    uint32_t *offsets = ARENA_NEW(arena, uint32_t, count + 1);
    for (size_t i = 0, size; i < count; i += size) {
        offsets[i] = (uint32_t)at;
        for (size = 1; (text[i + size] & 0xC0) == 0x80; size++)
            offsets[i + size] = (uint32_t)at;
        if (at < length)
            at += written_size(document + at, length - at, text + i, size);
    }
    offsets[count] = (uint32_t)at;
    return offsets;
}

const char *one_line(const char *text, char separator, Arena *arena) {
    char *line = arena_take(arena, strlen(text) + 1), *end = line;
    for (; *text; text++) {
        if (!isspace((unsigned char)*text))
            *end++ = *text;
        else if (end > line && text[1] && !isspace((unsigned char)text[1]))
            *end++ = separator;
    }
    *end = '\0';
    return line;
}
