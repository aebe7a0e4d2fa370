#include "engine/pattern/pattern.h"
#include "engine/value/shapes.h"

#include <inttypes.h>

// Enough to recognise a value by; shared parts could otherwise spell out to gigabytes.
enum { WRITTEN_MAX = 400 };

static void write_text(Text *out, const char *string) {
    text_add(out, "'");
    for (; *string; string++) {
        if (*string == '\'' || *string == '\\')
            text_add(out, "\\");
        text_append(out, string, 1);
    }
    text_add(out, "'");
}

static void write_until(Text *out, Value value, size_t end);

static void write_items(Text *out, const Object *whole, const char *open, const char *close,
                        size_t end) {
    uint32_t first = whole->op == SHAPE_RECORD;
    text_add(out, open);
    for (uint32_t i = first; i < whole->count; i++) {
        text_add(out, i > first ? ", " : "");
        if (out->count >= end) {
            text_add(out, "…");
            break;
        }
        if (whole->op == SHAPE_RECORD)
            text_format(out, "%s = ", value_string(whole->items[0].object->items[i - 1]));
        write_until(out, whole->items[i], end);
    }
    text_add(out, close);
}

static void write_variant(Text *out, const Object *variant, size_t end) {
    text_add(out, value_string(variant->items[VARIANT_NAME]));
    if (variant->count <= VARIANT_CONTENT)
        return;
    bool enclosed = value_has_shape(variant->items[VARIANT_CONTENT], SHAPE_TUPLE);
    text_add(out, enclosed ? "" : "(");
    write_until(out, variant->items[VARIANT_CONTENT], end);
    text_add(out, enclosed ? "" : ")");
}

static void write_shaped(Text *out, const Object *whole, size_t end) {
    switch (whole->op) {
    case SHAPE_VARIANT:
        write_variant(out, whole, end);
        break;
    case SHAPE_STAMPED:
        write_until(out, whole->items[STAMPED_COLOUR], end);
        text_format(out, "@+%" PRId64, whole->items[STAMPED_WAIT].num);
        break;
    case SHAPE_LIST:
        write_items(out, whole, "[", "]", end);
        break;
    case SHAPE_RECORD:
        write_items(out, whole, "{", "}", end);
        break;
    default:
        write_items(out, whole, "(", ")", end);
    }
}

static void write_until(Text *out, Value value, size_t end) {
    switch (value_kind(value)) {
    case VALUE_NUMBER:
        text_add(out, rat_text(value_rat(value)).text);
        break;
    case VALUE_REAL:
        text_format(out, "%g", value.real);
        break;
    case VALUE_BOOL:
        text_add(out, value.num ? "true" : "false");
        break;
    case VALUE_TEXT:
        write_text(out, value_string(value));
        break;
    case VALUE_TUPLE:
        write_shaped(out, value.object, end);
        break;
    case VALUE_PATTERN:
    case VALUE_TRANSFORM:
    case VALUE_NET:
        pattern_write(out, value, end);
        break;
    default:
        text_add(out, value_is_black(value) ? "•" : value_kind_name(value));
    }
}

void value_write(Text *out, Value value) {
    write_until(out, value, out->count + WRITTEN_MAX);
}
