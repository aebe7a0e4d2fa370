#include "system/late_library.h"

#include <dlfcn.h>
#include <string.h>

bool late_library_open(const char *file, const LateSymbol *symbols, size_t count,
                       const char *needed, Failure *failure) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *address = library;
    for (size_t i = 0; address && i < count; i++) {
        address = dlsym(library, symbols[i].name);
        memcpy(symbols[i].destination, &address, sizeof address);
    }
    return address || failure_set(failure, NOWHERE, "this needs %s, which did not load: %s", needed,
                                  dlerror());
}
