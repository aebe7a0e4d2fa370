#include "system/output_file.h"

#include "system/inputs.h"
#include "system/platform.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool give_up(OutputFile *file, Failure *failure) {
    failure_set(failure, NOWHERE, "cannot write %.300s: %s", file->shown_path, strerror(errno));
    output_abandon(file);
    return false;
}

static void write_temporary_name(Text *name, const OutputFile *file, int attempt) {
    const char *path = file->final_path;
    int folder = (int)(path_name(path) - path);
    const char *dot = strrchr(path + folder, '.');
    if (file->rescuable && dot)
        text_format(name, "%.*s.unfinished-%d%s", (int)(dot - path), path, attempt, dot);
    else
        text_format(name, "%.*s.petrichor-%ld-%d.part", folder, path, (long)getpid(), attempt);
}

static bool is_being_written(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return locked;
}

// Gives the file a temporary name, and creates it if it is not open yet.
static bool name_beside(OutputFile *file, Failure *failure) {
    enum { TRIES = 1000 }; // more than a render has stems
    errno = EEXIST;
    for (int attempt = 1; attempt <= TRIES && errno == EEXIST; attempt++) {
        Text name = {0};
        write_temporary_name(&name, file, attempt);
        if (file->rescuable && is_being_written(name.items)) {
            failure_set(failure, NOWHERE, "another player is recording to %s: choose another name",
                        file->shown_path);
            VEC_FREE(name);
            output_abandon(file);
            return false;
        }
        if (file->descriptor >= 0
                ? nameless_link(file->descriptor, name.items)
                : (file->descriptor =
                       open(name.items, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0) {
            file->temporary_path = name.items;
            return true;
        }
        VEC_FREE(name);
    }
    return give_up(file, failure);
}

static bool create_beside(OutputFile *file, Failure *failure) {
    if (file->rescuable) {
        if (!name_beside(file, failure))
            return false;
        flock(file->descriptor, LOCK_EX | LOCK_NB);
        return true;
    }
    Text folder = {0};
    const char *path = file->final_path;
    text_format(&folder, "%.*s.", (int)(path_name(path) - path), path);
    file->descriptor = nameless_open(folder.items);
    VEC_FREE(folder);
    return file->descriptor >= 0 || name_beside(file, failure);
}

bool output_spares_inputs(const char *path, Failure *failure) {
    return !inputs_include(path) ||
           failure_set(
               failure, NOWHERE,
               "%.300s is one of this command's inputs, and would be lost: choose another name",
               path);
}

static bool open_as(OutputFile *file, const char *path, bool rescuable, Failure *failure) {
    *file = (OutputFile){.descriptor = -1, .shown_path = path, .rescuable = rescuable};
    if (!output_spares_inputs(path, failure))
        return false;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0 || give_up(file, failure);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return give_up(file, failure);
    // Through a symbolic link, it is the target that is replaced.
    file->final_path = exists ? realpath(path, NULL) : strdup(path);
    if (!file->final_path)
        return give_up(file, failure);
    if (!create_beside(file, failure))
        return false;
    if (exists)
        fchmod(file->descriptor, old.st_mode & 0777);
    return true;
}

bool output_open(OutputFile *file, const char *path, Failure *failure) {
    return open_as(file, path, false, failure);
}

bool output_open_rescuable(OutputFile *file, const char *path, Failure *failure) {
    return open_as(file, path, true, failure);
}

bool output_commit(OutputFile *file, Failure *failure) {
    assert(file->descriptor >= 0);
    if (file->final_path && fsync(file->descriptor) != 0)
        return give_up(file, failure);
    if (file->final_path && !file->temporary_path && !name_beside(file, failure))
        return false;
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 ||
        (file->temporary_path && rename(file->temporary_path, file->final_path) != 0))
        return give_up(file, failure);
    free(file->temporary_path);
    free(file->final_path);
    file->temporary_path = file->final_path = NULL;
    return true;
}

void output_abandon(OutputFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    struct stat left;
    if (file->temporary_path &&
        !(file->rescuable && stat(file->temporary_path, &left) == 0 && left.st_size > 0))
        unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->final_path);
    *file = (OutputFile){.descriptor = -1, .shown_path = file->shown_path};
}

bool output_write_whole(const char *path, const void *bytes, size_t length, Failure *failure) {
    OutputFile file;
    return output_open(&file, path, failure) &&
           (write_all(file.descriptor, bytes, length) ? output_commit(&file, failure)
                                                      : give_up(&file, failure));
}
