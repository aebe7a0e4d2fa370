#include "live/verbs/verb.h"

bool verb_unknown_name(const VerbCall *call, const char *what, const Nearest *nearest) {
    return message_error(call->messages, "there is no %s `%s`%s", what, nearest->wanted,
                         did_you_mean(nearest->best, '`', "").text);
}
