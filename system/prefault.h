// Code is read from the disk a page at a time, when it first runs. The audio thread cannot wait.
#pragma once

// Maps all of this program's code and constants, and the maths library's, where the system can.
void program_prefault(void);
