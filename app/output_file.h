// A file that appears whole or not at all: it is written beside its path, then renamed into place.
// A device or pipe is written directly. Each function complains when it returns false.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int descriptor;
    const char *shown_path;
    char *final_path, *temporary_path;
} OutputFile;

bool output_open(OutputFile *file, const char *path);
// On false the file is abandoned.
bool output_write(OutputFile *file, const void *bytes, size_t length);
// Either of these closes it.
bool output_commit(OutputFile *file);
void output_abandon(OutputFile *file);

// All three steps for bytes that are already in memory; "-" is standard output.
bool output_write_whole(const char *path, const void *bytes, size_t length);
