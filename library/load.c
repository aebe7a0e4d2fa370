#include "library/loaded.h"

#include "library/options/piece_options.h"
#include "system/file.h"

void call_begin(LibraryCall *call) {
    *call = (LibraryCall){.own = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    call_resume(call);
}

void call_pause(LibraryCall *call) {
    uselocale(call->host);
}

void call_resume(LibraryCall *call) {
    call->host = uselocale(call->own);
}

void call_end(LibraryCall *call, char **messages) {
    call_pause(call);
    if (call->own)
        freelocale(call->own);
    if (!messages || call->messages.count == 0)
        VEC_FREE(call->messages);
    if (messages)
        *messages = call->messages.items;
}

bool options_read(Arguments *arguments, const char *const *options) {
    int count = 0;
    while (options && options[count])
        count++;
    if (!arguments_read(arguments, count, options))
        return false;
    return (arguments->operands.count == 0 && !arguments->wants_help &&
            !argument(arguments, "-e")) ||
           message_error(arguments->messages,
                         "the library takes only options here: no file, -e or --help");
}

static Rat exact(PetrichorTime time) {
    return time.denominator > 0 && time.numerator > INT64_MIN
               ? rat_make(time.numerator, time.denominator)
               : RAT_INVALID;
}

bool span_read(PetrichorTime begin, PetrichorTime end, Span *span, Text *messages) {
    *span = (Span){exact(begin), exact(end)};
    return (rat_valid(span->begin) && rat_valid(span->end) && !rat_less(span->end, span->begin)) ||
           message_error(messages,
                         "a span needs denominators above zero, and cannot end before it begins");
}

static bool load(PetrichorPiece *piece, const char *path, const char *text,
                 const char *const *options, Text *messages) {
    Source *source = &piece->source;
    if (!path && !text)
        return message_error(messages, "there is nothing to load: give a path or a text");
    source->path = piece->path = path ? strdup(path) : NULL;
    source->read = file_read_regular;
    source->name = path ? source->path : "<text>";
    if (text)
        text_add(&source->text, text);
    Arguments arguments = {"petrichor_load", .known = {piece_options}, .messages = messages};
    bool understood =
        options_read(&arguments, options) && source_options_read(&piece->options, &arguments);
    arguments_free(&arguments);
    Failure failure = {0};
    if (understood && !text && !file_read(path, &source->text, &failure))
        return message_failure(messages, NULL, &failure);
    return understood && source_compile(source, &piece->options, messages);
}

PetrichorPiece *petrichor_load(const char *path, const char *text, const char *const *options,
                               char **messages) {
    LibraryCall call;
    call_begin(&call);
    PetrichorPiece *piece = NEW(PetrichorPiece, 1);
    bool loaded = load(piece, path, text, options, &call.messages);
    call_end(&call, messages);
    if (loaded)
        return piece;
    petrichor_free(piece);
    return NULL;
}

void petrichor_free(PetrichorPiece *piece) {
    if (!piece)
        return;
    performance_free(piece->performance);
    source_close(&piece->source);
    source_options_free(&piece->options);
    free(piece->path);
    free(piece);
}

double petrichor_cycles_per_second(const PetrichorPiece *piece) {
    return rat_to_double(piece->source.piece->cps);
}
