// The built-in kit as a folder of samples, for SuperDirt or any other sampler to load.
#pragma once
#include "engine/base/text.h"

// Writes FOLDER/NAME/NN.wav for each variant of each sound, pitched ones at middle C. It writes
// nothing if any FOLDER/NAME exists already. On false, `messages` says why.
bool kit_export(const char *folder, Text *messages);
