// A set's log as a Standard MIDI File: every note that was heard, and every change of tempo.
#pragma once
#include "live/set_log.h"

// Appends the file to `bytes`, and uses up the set. It needs none of the set's samples.
bool set_midi_make(LoggedSet *set, Bytes *bytes, Text *messages);
