// The files that a piece brings in with `use`, and theirs in turn. The host reads them. Source
// spans count through the piece's text and then through each of these, with a zero byte between.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

enum { USED_FILES_MAX = 100, USED_BYTES_MAX = 4 << 20 };

typedef bool FileReader(const char *path, Text *contents, Failure *failure);

typedef struct {
    char *name; // the way from the piece's folder, with no `.` or needless `..`: its identity
    char *path; // to read it by, and for messages
    Text text;
    uint32_t offset;    // of its text, in spans
    SourceSpan used_at; // the `use` in the piece's own text that leads to it
} UsedFile;

// All zeros is none. After a failure, the last may be a file that could not be read.
typedef struct {
    VEC(UsedFile) list;
    Failure failure;
} UsedFiles;

bool text_uses_files(const Text *text);
// Follows the `use` lines of a piece, which is at `path`, or if that is NULL in the working folder.
// Each file is the first of its name in `known`, or else is read. Either may be NULL. The caller
// frees the result.
UsedFiles used_files_gather(const Text *text, const char *path, const UsedFiles *known,
                            FileReader *read);

// Adds a copy, which is good only for `known`.
void used_files_add(UsedFiles *files, const char *name, const Text *text);
UsedFiles used_files_copy(const UsedFiles *files);
void used_files_free(UsedFiles *files);

bool used_files_equal(const UsedFiles *a, const UsedFiles *b);
size_t used_files_bytes(const UsedFiles *files);
// The file that a span is in, or NULL. `files` may be NULL.
const UsedFile *used_file_at(const UsedFiles *files, SourceSpan at);
// For those who see only the piece's own text: a span in a used file becomes its `use` line.
SourceSpan span_in_own_text(const UsedFiles *files, SourceSpan at);
