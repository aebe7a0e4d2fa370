// A file that appears whole or not at all: it is written beside its path, then renamed into place.
// Where the system allows, it has no name until then, so that not even a kill leaves litter.
// A device or pipe is written directly. Each function complains when it returns false.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int descriptor;
    const char *shown_path;
    char *final_path, *temporary_path;
    bool rescuable;
} OutputFile;

bool output_open(OutputFile *file, const char *path);
// For what cannot be made again. It is written as NAME.unfinished-N.EXT, which outlasts a kill and,
// unless it is empty, being abandoned.
bool output_open_rescuable(OutputFile *file, const char *path);
// Either of these closes it.
bool output_commit(OutputFile *file);
void output_abandon(OutputFile *file);

// Does not complain, but leaves errno set.
bool write_all(int descriptor, const void *bytes, size_t length);

// All the steps for bytes that are already in memory; "-" is standard output.
bool output_write_whole(const char *path, const void *bytes, size_t length);
