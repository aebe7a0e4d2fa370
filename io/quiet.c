#include "io/quiet.h"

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
