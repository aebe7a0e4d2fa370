#include "system/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

// Atomic, since any thread may take the signal.
static atomic_int caught;

static void note_signal(int number) {
    caught = number;
}

void interrupt_catch(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal};
    action.sa_flags = (int)(SA_RESETHAND | SA_RESTART);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction former;
        sigaction(signals[i], NULL, &former);
        // Whoever used nohup meant it.
        if (signals[i] != SIGHUP || former.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

bool interrupted(void) {
    return caught != 0;
}

void interrupt_pass_on(void) {
    if (caught != 0)
        raise(caught);
}
