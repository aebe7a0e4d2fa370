#include "app/source.h"
#include "engine/piece/event_walk.h"
#include "live/json_text.h"

enum { TIME_WIDTH = 8 };

typedef struct {
    bool json;
    size_t voice_width;
    Text lines;
} EventListing;

static void write_column(Text *out, const char *words, size_t width) {
    size_t end = out->count + width;
    text_add(out, words);
    do
        text_append(out, " ", 1);
    while (out->count <= end);
}

static void write_control(void *context, const char *name, Value value) {
    enum { SHORT_WHOLE_MAX = 999999 }; // which %g writes in full
    Text *out = context;
    text_add(out, " ");
    text_add(out, name);
    text_add(out, "=");
    if (value_is(value, VALUE_TEXT))
        text_add(out, value_string(value));
    else if (value_is_int(value) && llabs(value.num) <= SHORT_WHOLE_MAX)
        text_add(out, rat_text(value_rat(value)).text);
    else if (value_is_numeric(value))
        text_format(out, "%g", value_double(value));
    else
        value_write(out, value);
}

static void write_event(EventListing *listing, const Event *event, const char *voice) {
    Text *out = &listing->lines;
    ControlSet controls;
    controls_read(event->value, &controls);
    if (listing->json) {
        text_add(out, "{\"begin\":\"");
        text_add(out, rat_text(event->whole.begin).text);
        text_add(out, "\",\"end\":\"");
        text_add(out, rat_text(event->whole.end).text);
        text_add(out, "\",\"voice\":");
        write_json_string(out, voice);
        text_add(out, ",\"value\":");
        write_json_controls(out, &controls);
        text_add(out, "}\n");
        return;
    }
    write_column(out, rat_text(event->whole.begin).text, TIME_WIDTH);
    write_column(out, rat_text(event->whole.end).text, TIME_WIDTH);
    write_column(out, voice, listing->voice_width);
    controls_visit(&controls, write_control, out);
    text_add(out, "\n");
}

static bool print_lines(EventListing *listing) {
    if (listing->json)
        fwrite(text_string(&listing->lines), 1, listing->lines.count, stdout);
    else
        say(stdout, "%s", text_string(&listing->lines));
    listing->lines.count = 0;
    return !ferror(stdout);
}

static bool list_event(void *context, const Event *event, const char *voice) {
    EventListing *listing = context;
    write_event(listing, event, voice);
    return listing->lines.count < BUFSIZ || print_lines(listing);
}

static ExitStatus list_events(const Source *source, Span span, bool json) {
    EventListing listing = {.json = json};
    VEC_EACH (voice, source->piece->voices)
        listing.voice_width = MAX_OF(listing.voice_width, strlen(voice->name));
    Performance *performance = performance_new(source->piece);
    Failure failure;
    bool fine = walk_events(performance, span, list_event, &listing, &failure);
    print_lines(&listing);
    performance_free(performance);
    VEC_FREE(listing.lines);
    return fine ? EXIT_FINE : source_report_failure(source, &failure);
}

static ExitStatus run_events(const Arguments *arguments) {
    return source_list_span(arguments, list_events);
}

const Command events_command = {
    .name = "events",
    .operands = "FILE [OPTIONS]",
    .summary = "List the events that start in a span of cycles",
    .example = "petrichor events -e 's(\"bd [~ sd]\").every(2, rev)' --cycles 2",
    .options = (const Option[]){{"--cycles", "N", "how many cycles (1)"},
                                {"--from", "C", "the first cycle (0)"},
                                {"--json", NULL, "one JSON object a line"},
                                {0}},
    .reads_piece = true,
    .run = run_events,
};
