#include "system/inputs.h"

#include "engine/base/key_set.h"

#include <pthread.h>

typedef struct {
    uint64_t device, inode;
} FileIdentity;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static KeySet inputs;

static FileIdentity identity_of(const struct stat *file) {
    return (FileIdentity){(uint64_t)file->st_dev, (uint64_t)file->st_ino};
}

void inputs_add(const struct stat *file) {
    if (!S_ISREG(file->st_mode))
        return;
    FileIdentity identity = identity_of(file);
    pthread_mutex_lock(&mutex);
    key_set_add(&inputs, &identity, sizeof identity);
    pthread_mutex_unlock(&mutex);
}

void inputs_add_path(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0)
        inputs_add(&file);
}

bool inputs_include(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return false;
    FileIdentity identity = identity_of(&file);
    pthread_mutex_lock(&mutex);
    bool included = key_set_find(&inputs, &identity, sizeof identity) != NO_INDEX;
    pthread_mutex_unlock(&mutex);
    return included;
}
