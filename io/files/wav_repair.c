#include "io/files/wav_repair.h"

enum { RIFF_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, CHUNKS_MAX = 64 };

// Offsets in the file. A size that was never filled in, or is too large, runs to the limit given.
typedef struct {
    size_t sound_begin, sound_end, end;
} WavLayout;

static size_t size_at(const Text *file, size_t offset) {
    const uint8_t *bytes = (const uint8_t *)file->items + offset;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static void set_size(Text *file, size_t offset, size_t size) {
    for (size_t i = 0; i < 4; i++)
        file->items[offset + i] = (char)(size >> 8 * i);
}

static bool read_layout(const Text *file, size_t start, size_t limit, WavLayout *layout) {
    if (start + RIFF_HEADER_BYTES > limit || memcmp(file->items + start, "RIFF", 4) != 0 ||
        memcmp(file->items + start + 8, "WAVE", 4) != 0)
        return false;
    size_t chunk = start + RIFF_HEADER_BYTES;
    for (int i = 0; i < CHUNKS_MAX && chunk + CHUNK_HEADER_BYTES <= limit; i++) {
        size_t size = size_at(file, chunk + 4), begin = chunk + CHUNK_HEADER_BYTES;
        if (memcmp(file->items + chunk, "data", 4) == 0) {
            size_t sound_end = size == 0 ? limit : MIN_OF(begin + size, limit);
            size_t end = MIN_OF(start + CHUNK_HEADER_BYTES + size_at(file, start + 4), limit);
            *layout = (WavLayout){begin, sound_end, MAX_OF(end, sound_end)};
            return true;
        }
        chunk = begin + size + size % 2;
    }
    return false;
}

// The offset of the next header from `from` on, or `limit`.
static size_t find_header(const Text *file, size_t from, size_t limit, WavLayout *layout) {
    for (const char *at; from < limit && (at = memchr(file->items + from, 'R', limit - from));) {
        from = (size_t)(at - file->items);
        if (read_layout(file, from, limit, layout))
            return from;
        from++;
    }
    return limit;
}

bool wav_drop_inner_headers(Text *file) {
    WavLayout outer, inner;
    size_t start = 0;
    if (!read_layout(file, 0, file->count, &outer))
        return false;
    // Where a whole file is wrapped, its own header is the one that describes the sound.
    while (read_layout(file, outer.sound_begin, outer.sound_end, &inner)) {
        start = outer.sound_begin;
        outer = inner;
    }
    size_t kept = outer.sound_begin, from = kept;
    // What follows an inner file's sound, such as its tags, goes too.
    WavLayout last = {from, from, from};
    while (from < outer.sound_end) {
        size_t header = find_header(file, from, outer.sound_end, &inner);
        size_t tags = MIN_OF(last.sound_end, header), after = MIN_OF(last.end, header);
        memmove(file->items + kept, file->items + from, tags - from);
        kept += tags - from;
        if (kept != after)
            memmove(file->items + kept, file->items + after, header - after);
        kept += header - after;
        from = header < outer.sound_end ? inner.sound_begin : header;
        last = header < outer.sound_end ? inner : last;
    }
    if (start == 0 && kept == outer.sound_end)
        return false;
    set_size(file, start + 4, kept - start - CHUNK_HEADER_BYTES);
    set_size(file, outer.sound_begin - 4, kept - outer.sound_begin);
    file->count = kept - start;
    memmove(file->items, file->items + start, file->count);
    return true;
}
