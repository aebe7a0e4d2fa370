// A line on the terminal that says how far long work has got. Elsewhere it says nothing.
#pragma once
#include <stdbool.h>

typedef struct {
    double started, last_shown;
    bool wanted, showing;
} Progress;

Progress progress_start(void);
// `share` is from 0 to 1.
void progress_show(Progress *progress, double share);
// Rubs the line out.
void progress_clear(Progress *progress);
