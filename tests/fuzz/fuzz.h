// What the fuzz targets share. Each NAME_fuzz.c defines LLVMFuzzerTestOneInput. Linked with
// libFuzzer it looks for faults; linked with replay.c it is a test of the files in inputs/NAME.
#pragma once
#include "dsl/messages.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// The input, with a zero after it. The caller frees it.
Text fuzz_text(const uint8_t *bytes, size_t size);
// The path of a scratch file that holds the text until the next call.
const char *fuzz_file(const Text *text);

// Takes the text, loads it, plays a little of it, and asks `check` with these words, which end with
// NULL. Every budget is small, so that any input that takes long is a fault.
void fuzz_source(const char *path, Text text, const char *const *words);
