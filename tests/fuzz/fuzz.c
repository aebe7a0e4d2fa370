#include "fuzz/fuzz.h"

#include "library/options/check_options.h"
#include "views/check/json.h"

#include <unistd.h>

enum { STEPS = 5000 };

Text fuzz_text(const uint8_t *bytes, size_t size) {
    Text text = {0};
    text_append(&text, (const char *)bytes, size);
    return text;
}

static char scratch_path[] = "/tmp/petrichor-fuzz-XXXXXX";

static void remove_scratch(void) {
    unlink(scratch_path);
}

const char *fuzz_file(const Text *text) {
    static int scratch = -1;
    if (scratch < 0 && (scratch = mkstemp(scratch_path)) >= 0)
        atexit(remove_scratch);
    if (pwrite(scratch, text_string(text), text->count, 0) != (ssize_t)text->count ||
        ftruncate(scratch, (off_t)text->count) != 0)
        abort();
    return scratch_path;
}

static void play_a_little(const Piece *piece) {
    Performance *performance = performance_new(piece);
    for (size_t voice = 0; voice < piece->voices.count; voice++)
        performance_onsets(performance, voice, (Span){{-1, 3}, {3, 2}},
                           &(Budget){.steps_left = STEPS});
    performance_repeat(performance, &(Budget){.steps_left = STEPS});
    for (size_t net = 0; net < piece->nets.count; net++) {
        RunReport report = run_report(performance_run(performance, net), STEPS);
        run_report_free(&report);
    }
    performance_free(performance);
}

static void ask(const Source *source, const char *const *words, Text *messages) {
    Arguments arguments = {"check", .known = {check_options}, .messages = messages};
    arguments_read(&arguments, 4, (const char *[]){"--budget", "40", "--threads", "1"});
    int count = 0;
    while (words[count])
        count++;
    CheckRequest request;
    if (arguments_read(&arguments, count, words) &&
        request_read(&request, source->piece, &arguments)) {
        Examination examination = examine(&request);
        free(examination_json(&examination));
        Diagnostics failures = {0};
        examination_finish(&examination, &failures);
        message_diagnostics(messages, source, &failures);
        request_free(&request);
    }
    arguments_free(&arguments);
}

void fuzz_source(const char *path, Text text, const char *const *words) {
    Source source = {.name = "input", .path = path, .text = text};
    Text messages = {0};
    if (source_compile(&source, NULL, &messages)) {
        if (!source.piece->is_model)
            play_a_little(source.piece);
        ask(&source, words, &messages);
    }
    source_close(&source);
    VEC_FREE(messages);
}
