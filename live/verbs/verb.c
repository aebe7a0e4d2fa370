#include "live/verbs/verb.h"

bool verb_unknown_name(const VerbCall *call, const char *what, const Nearest *nearest) {
    if (nearest->best)
        return message_error(call->messages, "there is no %s `%s`; did you mean `%s`?", what,
                             nearest->wanted, nearest->best);
    return message_error(call->messages, "there is no %s `%s`", what, nearest->wanted);
}
