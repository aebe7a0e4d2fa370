// Running out of memory aborts, unless the program has chosen another way to end.
#pragma once

// Call it before any thread is started. `end` must not return, nor allocate.
void on_memory_exhausted(void (*end)(void));
