#include "io/files/ogg_serial.h"

#include "engine/base/hash.h"

#include <errno.h>
#include <ogg/ogg.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, SERIAL_OFFSET = 14 };

// Hashes the pages into `serial`, or with `rewrite` stamps them with it.
static int walk_pages(int descriptor, uint64_t *serial, bool rewrite) {
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    off_t read_at = 0, page_at = 0;
    ssize_t size;
    bool written = true;
    while (written && (size = pread(descriptor, ogg_sync_buffer(&sync, READ_BYTES), READ_BYTES,
                                    read_at)) > 0) {
        ogg_sync_wrote(&sync, size);
        read_at += size;
        for (ogg_page page; written && ogg_sync_pageout(&sync, &page) == 1;
             page_at += page.header_len + page.body_len) {
            if (!rewrite) {
                *serial = hash_mix(*serial, hash_bytes(page.body, (size_t)page.body_len));
                continue;
            }
            for (int i = 0; i < 4; i++)
                page.header[SERIAL_OFFSET + i] = (unsigned char)(*serial >> (8 * i));
            ogg_page_checksum_set(&page);
            written = pwrite(descriptor, page.header, (size_t)page.header_len, page_at) >= 0;
        }
    }
    int error = written && size == 0 ? 0 : errno;
    ogg_sync_clear(&sync);
    return error;
}

// Different music still gets different numbers, as files that are chained together need.
int ogg_fix_serial(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    uint64_t serial = 0;
    int error = walk_pages(descriptor, &serial, false);
    return error != 0 ? error : walk_pages(descriptor, &serial, true);
}
