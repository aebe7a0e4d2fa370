// Turns SIGINT (Ctrl-C), SIGTERM and SIGHUP into a flag, so that work can finish tidily. A second
// signal ends the program at once.
#pragma once
#include <stdbool.h>

void interrupt_catch(void);
bool interrupted(void);
// Ends the program by the signal that was caught, if any, so that a script around it stops too.
void interrupt_pass_on(void);
