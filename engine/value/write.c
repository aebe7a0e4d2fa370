#include "engine/pattern/pattern.h"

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
        text_add(out, "(");
        for (uint32_t i = 0; i < value.object->count; i++) {
            text_add(out, i > 0 ? ", " : "");
            if (out->count >= end) {
                text_add(out, "…");
                break;
            }
            write_until(out, value.object->items[i], end);
        }
        text_add(out, ")");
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
