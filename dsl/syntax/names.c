#include "dsl/syntax/names.h"

#include "engine/base/memory.h"

#include <utf8proc.h>

enum { ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };

static size_t decode(const char *text, utf8proc_int32_t *code) {
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return length > 0 ? (size_t)length : 0;
}

static bool is_ascii(char c) {
    return (unsigned char)c < 0x80;
}

static bool is_ascii_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

// The categories run from letters through marks to numbers.
static size_t length_if_within(const char *text, utf8proc_category_t last) {
    utf8proc_int32_t code;
    size_t length = decode(text, &code);
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= last ? length : 0;
}

size_t character_length(const char *text) {
    utf8proc_int32_t code;
    return *text ? decode(text, &code) : 0;
}

size_t space_length(const char *text) {
    if (is_ascii(*text))
        return *text == ' ' || *text == '\t' || *text == '\f' || *text == '\v';
    utf8proc_int32_t code;
    size_t length = decode(text, &code);
    bool space = utf8proc_category(code) == UTF8PROC_CATEGORY_ZS || code == ZERO_WIDTH_SPACE ||
                 code == BYTE_ORDER_MARK;
    return space ? length : 0;
}

bool starts_name(const char *text) {
    return is_ascii(*text) ? is_ascii_letter(*text)
                           : length_if_within(text, UTF8PROC_CATEGORY_LO) > 0;
}

size_t word_length(const char *text) {
    const char *end = text;
    for (size_t step = 1; step > 0; end += step)
        step = is_ascii(*end) ? is_ascii_letter(*end) || is_digit(*end)
                              : length_if_within(end, UTF8PROC_CATEGORY_NO);
    return (size_t)(end - text);
}

size_t joined_word_length(const char *text) {
    size_t length = word_length(text);
    while (text[length] == '.' || text[length] == '-') {
        size_t more = word_length(text + length + 1);
        if (more == 0 && text[length + 1] != '{')
            break;
        length += 1 + more;
    }
    return length;
}

bool name_is_plain(const char *name) {
    return starts_name(name) && name[joined_word_length(name)] == '\0';
}

bool name_is_identifier(const char *name) {
    size_t length = word_length(name);
    return starts_name(name) && name[length] == '\0' && !word_is_reserved(name, length);
}

bool word_is_reserved(const char *word, size_t length) {
    static const char *const reserved[] = {"and",  "or",   "not",  "if",
                                           "then", "else", "true", "false"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strncmp(reserved[i], word, length) == 0 && reserved[i][length] == '\0')
            return true;
    return false;
}
