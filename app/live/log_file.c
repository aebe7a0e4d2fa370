#include "app/live/log_file.h"

#include "dsl/messages.h"

#include <errno.h>
#include <unistd.h>

static bool is_on_disk(const LogFile *log) {
    return log->file.temporary_path;
}

static bool replace_ending(const LogFile *log, const Text *text) {
    int descriptor = log->file.descriptor;
    if (!is_on_disk(log))
        return write_all(descriptor, text->items, text->count);
    return lseek(descriptor, (off_t)log->length, SEEK_SET) >= 0 &&
           write_all(descriptor, text->items, text->count) &&
           ftruncate(descriptor, (off_t)(log->length + text->count)) == 0;
}

// The ending that was there goes back, in the room that it had.
void log_file_fail(LogFile *log, const char *reason) {
    if (log->complaint.count > 0)
        return;
    message_error(&log->complaint, "cannot write %s: %s", log->file.shown_path, reason);
    Text ending = {0};
    if (log->length > 0)
        set_log_write_ending(&ending, (SetEnding){.frames = log->frames});
    if (is_on_disk(log) && replace_ending(log, &ending) && log->length > 0)
        message_format(&log->complaint, "the set up to then is in %s\n", log->file.temporary_path);
    VEC_FREE(ending);
}

// A line at a time, so that a full disk loses only those that do not fit.
void log_file_add(LogFile *log, const Text *lines, SetEnding ending, bool last) {
    const char *line = text_string(lines);
    while (log->complaint.count == 0) {
        size_t length = *line ? strcspn(line, "\n") + 1 : 0;
        Text text = {0};
        text_append(&text, line, length);
        line += length;
        if (last && !*line)
            set_log_write_ending(&text, ending);
        else if (is_on_disk(log))
            set_log_write_ending(&text, (SetEnding){.frames = ending.frames});
        if (replace_ending(log, &text)) {
            log->length += length;
            log->frames = ending.frames;
        } else {
            log_file_fail(log, strerror(errno));
        }
        VEC_FREE(text);
        if (!*line)
            break;
    }
}
