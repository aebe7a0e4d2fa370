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

bool verb_quit(const VerbCall *call) {
    scheduler_stop(call->session->scheduler);
    return true;
}
