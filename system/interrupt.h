// Ctrl-C and its kin as a request to finish tidily. A second one ends the program at once.
#pragma once
#include <stdbool.h>

void interrupt_catch(void);
bool interrupted(void);
// Ends the program by the signal that was caught, if any, so that a script around it stops too.
void interrupt_pass_on(void);
