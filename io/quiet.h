// ALSA and JACK write pages to standard error while they look for devices. This hides it.
#pragma once

// Returns what quiet_end needs to bring standard error back.
int quiet_begin(void);
void quiet_end(int saved);
