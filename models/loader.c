#include "models/loader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

bool model_refuse(ModelLoader *loader, SourceSpan at, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    // A page's instances, and a declaration's uses, would each repeat its fault.
    bool is_repeat = false;
    VEC_EACH (known, loader->diagnostics->list)
        is_repeat |= known->at.offset == at.offset && strcmp(known->message, message.items) == 0;
    if (!is_repeat)
        diagnose(loader->diagnostics, SEVERITY_ERROR, at, "%s", message.items);
    VEC_FREE(message);
    loader->error_count++;
    return false;
}

bool model_refuse_failure(ModelLoader *loader, const Failure *failure) {
    return model_refuse(loader, failure->at, "%s", failure->message);
}

bool model_read_integer(ModelLoader *loader, const char *text, SourceSpan at, const char *what,
                        int64_t least, int64_t most, int64_t *result) {
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    bool has_digits = end > text;
    while (isspace((unsigned char)*end))
        end++;
    if (!has_digits || *end || errno != 0 || number < least || number > most)
        return model_refuse(
            loader, at, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not `%.60s`",
            what, least, most, text);
    *result = number;
    return true;
}
