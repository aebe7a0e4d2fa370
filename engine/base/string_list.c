#include "engine/base/string_list.h"

void strings_add(Strings *strings, const char *string) {
    VEC_PUSH(*strings, memory_copied(string, strlen(string) + 1, 1));
}

Strings strings_copy(const Strings *strings) {
    Strings copy = {0};
    VEC_EACH (string, *strings)
        strings_add(&copy, *string);
    return copy;
}

void strings_free(Strings *strings) {
    VEC_EACH (string, *strings)
        free(*string);
    VEC_FREE(*strings);
}
