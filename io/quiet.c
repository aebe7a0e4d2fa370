#include "io/quiet.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int quiet_begin(void) {
    fflush(stderr);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0)
        return -1;
    int saved = dup(STDERR_FILENO);
    if (saved >= 0)
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);
    return saved;
}

void quiet_end(int saved) {
    if (saved < 0)
        return;
    fflush(stderr);
    dup2(saved, STDERR_FILENO);
    close(saved);
}

typedef void AlsaHandler(const char *file, int line, const char *function, int error,
                         const char *format, ...);

static void ignore(const char *file, int line, const char *function, int error, const char *format,
                   ...) {
    (void)file, (void)line, (void)function, (void)error, (void)format;
}

// Looked up, since ALSA is here only if PortAudio has brought it.
void quiet_alsa(void) {
    void *alsa = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NOLOAD);
    if (!alsa)
        return;
    int (*set_handler)(AlsaHandler *) =
        (int (*)(AlsaHandler *))dlsym(alsa, "snd_lib_error_set_handler");
    if (set_handler)
        set_handler(ignore);
    dlclose(alsa);
}
