#include "app/output_file.h"

#include "app/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool give_up(OutputFile *file) {
    complain("cannot write %s: %s", file->shown_path, strerror(errno));
    output_abandon(file);
    return false;
}

static int create_beside(OutputFile *file) {
    enum { TRIES = 100 };
    const char *slash = strrchr(file->final_path, '/');
    int folder_length = slash ? (int)(slash + 1 - file->final_path) : 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        Text path = {0};
        text_format(&path, "%.*s.petrichor-%ld-%d.part", folder_length, file->final_path,
                    (long)getpid(), attempt);
        int descriptor = open(path.items, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            file->temporary_path = path.items;
            return descriptor;
        }
        VEC_FREE(path);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

bool output_open(OutputFile *file, const char *path) {
    *file = (OutputFile){.descriptor = -1, .shown_path = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0 || give_up(file);
    }
    if (exists && access(path, W_OK) != 0)
        return give_up(file);
    // Through a symbolic link, it is the target that is replaced.
    file->final_path = exists ? realpath(path, NULL) : strdup(path);
    if (!file->final_path || (file->descriptor = create_beside(file)) < 0)
        return give_up(file);
    if (exists)
        fchmod(file->descriptor, old.st_mode & 0777);
    return true;
}

bool output_commit(OutputFile *file) {
    if (file->temporary_path && fsync(file->descriptor) != 0)
        return give_up(file);
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 ||
        (file->temporary_path && rename(file->temporary_path, file->final_path) != 0))
        return give_up(file);
    free(file->temporary_path);
    free(file->final_path);
    file->temporary_path = file->final_path = NULL;
    return true;
}

void output_abandon(OutputFile *file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary_path)
        unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->final_path);
    *file = (OutputFile){.descriptor = -1, .shown_path = file->shown_path};
}

bool output_write(OutputFile *file, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return give_up(file);
        done += (size_t)MAX_OF(written, 0);
    }
    return true;
}

bool output_write_whole(const char *path, const void *bytes, size_t length) {
    if (strcmp(path, "-") == 0)
        return fwrite(bytes, 1, length, stdout) == length;
    OutputFile file;
    return output_open(&file, path) && output_write(&file, bytes, length) && output_commit(&file);
}
