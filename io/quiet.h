// ALSA and JACK write pages to standard error while they look for devices. This hides it.
#pragma once

// Returns what quiet_end needs to bring standard error back.
int quiet_begin(void);
void quiet_end(int saved);
// From now on ALSA says nothing, as it otherwise would at each underflow.
void quiet_alsa(void);
