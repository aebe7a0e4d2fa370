#include "system/file.h"

#include "system/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// Several times the largest models that checkers exchange, and it keeps offsets within 32 bits.
enum { FILE_BYTES_MAX = 128 << 20 };

bool file_read(const char *path, Text *contents, Failure *failure) {
    enum { CHUNK = 1 << 16 };
    bool standard = strcmp(path, "-") == 0;
    FILE *file = standard ? stdin : fopen(path, "rb");
    struct stat details;
    if (file && fstat(fileno(file), &details) == 0)
        inputs_add(&details);
    contents->count = 0;
    while (file && !feof(file) && !ferror(file) && contents->count <= FILE_BYTES_MAX) {
        VEC_RESERVE(*contents, contents->count + CHUNK + 1);
        contents->count += fread(contents->items + contents->count, 1, CHUNK, file);
        contents->items[contents->count] = '\0';
    }
    bool readable = file && !ferror(file);
    if (!readable)
        failure_set(failure, NOWHERE, "cannot read %.300s: %s", path, strerror(errno));
    else if (contents->count > FILE_BYTES_MAX)
        failure_set(failure, NOWHERE, "%.300s is larger than %d MB, which is the limit", path,
                    FILE_BYTES_MAX >> 20);
    if (file && !standard)
        fclose(file);
    return readable && contents->count <= FILE_BYTES_MAX;
}

bool file_read_regular(const char *path, Text *contents, Failure *failure) {
    struct stat details;
    if (stat(path, &details) == 0 && !S_ISREG(details.st_mode))
        return failure_set(failure, NOWHERE, "%.300s is not a plain file", path);
    return file_read(strcmp(path, "-") == 0 ? "./-" : path, contents, failure);
}

bool write_all(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX_OF(written, 0);
    }
    return true;
}
