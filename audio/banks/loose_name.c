#include "audio/banks/loose_name.h"

#include <ctype.h>
#include <utf8proc.h>

static void spell(Text *out, const char *name, size_t length, utf8proc_option_t folding) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)name, (utf8proc_ssize_t)length,
                                         &mapped, UTF8PROC_COMPOSE | UTF8PROC_STABLE | folding);
    if (size >= 0) {
        name = (const char *)mapped;
        length = (size_t)size;
    }
    out->count = 0;
    text_add(out, "");
    bool gap = false;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)name[i];
        bool is_kept = byte >= 0x80 || isalnum(byte);
        if (is_kept && gap && out->count > 0)
            text_add(out, "_");
        if (is_kept)
            text_append(out, name + i, 1);
        gap = !is_kept;
    }
    free(mapped);
}

void typed_name(Text *out, const char *name, size_t length) {
    spell(out, name, length, 0);
}

void loose_name(Text *out, const char *name, size_t length) {
    size_t whole = MIN_OF(strspn(name, "0123456789"), length), end = whole;
    if (whole > 0 && whole < length && name[whole] == '.')
        end = MIN_OF(whole + 1 + strspn(name + whole + 1, "0123456789"), length);
    if (whole > 0 && end == length) {
        while (length > whole && (name[length - 1] == '0' || name[length - 1] == '.'))
            length--;
        for (; whole > 1 && *name == '0'; whole--, length--)
            name++;
    }
    spell(out, name, length, UTF8PROC_CASEFOLD);
}
