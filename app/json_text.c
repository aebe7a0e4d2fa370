#include "app/json_text.h"

#include <jansson.h>
#include <math.h>

static int append_bytes(const char *bytes, size_t length, void *out) {
    text_append(out, bytes, length);
    return 0;
}

void write_json_string(Text *out, const char *string) {
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~' && string[plain] != '"' &&
           string[plain] != '\\')
        plain++;
    json_t *escaped = string[plain] ? json_string(string) : NULL;
    if (escaped) {
        json_dump_callback(escaped, append_bytes, out, JSON_ENCODE_ANY);
        json_decref(escaped);
        return;
    }
    text_add(out, "\"");
    text_append(out, string, plain);
    text_add(out, "\"");
}

void write_decimal(Text *out, Value numeric) {
    if (numeric.tag == 1)
        text_add(out, rat_text(value_rat(numeric)).text);
    else
        text_format(out, "%.15g", value_double(numeric) + 0.0);
}

void write_json_value(Text *out, Value value) {
    if (value_is(value, VALUE_TEXT)) {
        write_json_string(out, value_string(value));
    } else if (value_is(value, VALUE_BOOL)) {
        value_write(out, value);
    } else if (value_is_numeric(value)) {
        if (isfinite(value_double(value)))
            write_decimal(out, value);
        else
            text_add(out, "null");
    } else {
        Text written = {0};
        value_write(&written, value);
        write_json_string(out, text_string(&written));
        VEC_FREE(written);
    }
}
