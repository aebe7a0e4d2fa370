#include "dsl/printable.h"

#include <utf8proc.h>

void write_printable(Text *out, const char *bytes, size_t length) {
    size_t plain_from = 0;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code = (unsigned char)bytes[at];
        utf8proc_ssize_t size = code < 0x80
                                    ? 1
                                    : utf8proc_iterate((const uint8_t *)bytes + at,
                                                       (utf8proc_ssize_t)(length - at), &code);
        bool is_control =
            (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
        size_t next = at + (size_t)MAX_OF(size, 1);
        if (size < 1 || is_control) {
            text_append(out, bytes + plain_from, at - plain_from);
            text_add(out, "\uFFFD");
            plain_from = next;
        }
        at = next;
    }
    text_append(out, bytes + plain_from, length - plain_from);
}
