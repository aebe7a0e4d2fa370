#include "dsl/models/model.h"

#include <ctype.h>

static bool starts_with(const char *text, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

size_t model_leading_blanks(const char *text, size_t length) {
    size_t at = starts_with(text, length, "\xEF\xBB\xBF") ? 3 : 0;
    while (at < length && isspace((unsigned char)text[at]))
        at++;
    return at;
}

bool is_model_text(const char *path, const char *text, size_t length) {
    if (path && is_one_of(path_ending(path), ".pnml .xml .cpn"))
        return true;
    size_t at = model_leading_blanks(text, length);
    return at + 1 < length && text[at] == '<' &&
           (text[at + 1] == '?' || text[at + 1] == '!' || isalpha((unsigned char)text[at + 1]));
}
