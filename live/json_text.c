#include "live/json_text.h"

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

// The shortest decimal that reads back as the same number, to 15 digits.
static void write_decimal(Text *out, Value numeric) {
    if (value_is_int(numeric))
        text_add(out, rat_text(value_rat(numeric)).text);
    else
        text_format(out, "%.15g", value_double(numeric) + 0.0);
}

// A number, string or boolean; any other value as the string that the notation would write.
static void write_json_value(Text *out, Value value) {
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

static void write_member(void *context, const char *name, Value value) {
    Text *out = context;
    text_add(out, VEC_LAST(*out) == '{' ? "" : ",");
    write_json_string(out, name);
    text_add(out, ":");
    write_json_value(out, value);
}

void write_json_controls(Text *out, const ControlSet *controls) {
    text_add(out, "{");
    controls_visit(controls, write_member, out);
    text_add(out, "}");
}

void write_json_marking(Text *out, const Marking *marking, size_t most) {
    text_add(out, "{");
    for (uint32_t p = 0, written = 0; p < marking->net->place_count && written < most; p++) {
        if (marking->counts[p] == 0)
            continue;
        write_member(out, marking->net->places[p].name, value_int(marking->counts[p]));
        written++;
    }
    text_add(out, "}");
}
