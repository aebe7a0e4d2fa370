// --osc: the receiver of voices that have an `osc` address.
#include "io/backends.h"
#include "io/osc/sender.h"

bool osc_output_open(OutputContext *opening, Failure *failure) {
    static const OutputBackend backend = {.play = osc_sender_play, OSC_SENDER_FUNCTIONS};
    const OutputSettings *settings = opening->settings;
    OscLink *link = settings->osc ? osc_link_open(settings->osc, NULL, failure) : NULL;
    if (!link)
        return !settings->osc;
    OscSender *sender = NEW(OscSender, 1);
    *sender = (OscSender){{.backend = &backend}, link, .lead = settings->latency};
    outputs_add(opening->outputs, &sender->output);
    return true;
}
