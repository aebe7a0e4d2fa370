#include "views/editor/json_values.h"

#include "engine/base/text.h"

#include <utf8proc.h>

json_t *json_of_text(const char *text) {
    Text valid = {0};
    size_t left = strlen(text);
    while (left > 0 && text[left - 1] == '\n')
        left--;
    while (left > 0) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size =
            utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)left, &code);
        size_t step = (size_t)MAX_OF(size, 1);
        text_append(&valid, size > 0 ? text : "?", step);
        text += step;
        left -= step;
    }
    json_t *string = json_stringn_nocheck(text_string(&valid), valid.count);
    VEC_FREE(valid);
    return string;
}

json_t *json_at(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(object, path, length);
    return path[length] ? json_at(member, path + length + 1) : member;
}
