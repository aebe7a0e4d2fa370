// Users choose a device or a port by any part of its name, in any letter case.
#pragma once
#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool name_holds(const char *name, const char *part) {
    for (size_t length = strlen(part); *name; name++)
        if (strncasecmp(name, part, length) == 0)
            return true;
    return false;
}
