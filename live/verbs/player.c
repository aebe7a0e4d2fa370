// The verbs that are about the player and not the music.
#include "live/session.h"
#include "live/verbs/verb.h"

bool verb_status(const VerbCall *call) {
    const SessionHost *host = &call->session->host;
    host->write_status(host->context, call->command->json, call->messages);
    return true;
}

// The socket's server answers this itself, since the answer goes on and on.
bool verb_watch(const VerbCall *call) {
    return message_error(call->messages, "only `petrichor send` can watch");
}

bool verb_offset(const VerbCall *call) {
    const LiveCommand *command = call->command;
    Scheduler *scheduler = call->session->scheduler;
    Offsets offsets = scheduler_offsets(scheduler);
    if (command->every.num > 0)
        return message_error(call->messages, "an offset changes at once, so leave out --at");
    VEC_EACH (operand, command->operands)
        if (!offsets_set(&offsets, *operand, call->messages))
            return false;
    if (command->operands.count == 0)
        offsets_write(&offsets, call->messages);
    scheduler_set_offsets(scheduler, offsets);
    return true;
}

bool verb_quit(const VerbCall *call) {
    scheduler_stop(call->session->scheduler);
    return true;
}
