// --osc: the receiver of voices that have an `osc` address.
#include "io/backends.h"
#include "io/osc/sender.h"

bool osc_output_open(OutputContext *opening, Failure *failure) {
    static const OutputBackend backend = {.play = osc_sender_play, OSC_SENDER_FUNCTIONS};
    const OutputSettings *settings = opening->settings;
    const char *address = settings->option(settings->options, "--osc");
    OscLink *link = address ? osc_link_open(address, NULL, failure) : NULL;
    if (!link)
        return !address;
    OscSender *sender = NEW(OscSender, 1);
    *sender = (OscSender){{.backend = &backend}, link, .lead = settings->latency};
    outputs_add(opening->outputs, &sender->output);
    return true;
}
