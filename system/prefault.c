#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr
#include "system/prefault.h"

#include <sys/mman.h>

#ifdef MADV_POPULATE_READ
#include <link.h>
#include <string.h>
#include <unistd.h>

static int populate(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    if (*object->dlpi_name && !strstr(object->dlpi_name, "/libm.so"))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        size_t start = object->dlpi_addr + segment->p_vaddr;
        size_t into_page = start % (size_t)sysconf(_SC_PAGESIZE);
        if (segment->p_type == PT_LOAD) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            madvise((void *)(start - into_page), segment->p_filesz + into_page, MADV_POPULATE_READ);
    }
    return 0;
}

void program_prefault(void) {
    dl_iterate_phdr(populate, NULL);
}
#else
void program_prefault(void) {}
#endif
