#include "library/loaded.h"

#include "app/arguments.h"
#include "app/terminal.h"

void call_begin(Call *call) {
    *call = (Call){.own = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    call_resume(call);
}

void call_pause(Call *call) {
    terminal_capture(NULL);
    uselocale(call->host);
}

void call_resume(Call *call) {
    call->host = uselocale(call->own);
    terminal_capture(&call->said);
}

void call_end(Call *call, char **messages) {
    call_pause(call);
    if (call->own)
        freelocale(call->own);
    if (!messages || call->said.count == 0)
        VEC_FREE(call->said);
    if (messages)
        *messages = call->said.items;
}

bool options_read(Arguments *arguments, Strings *kept, const char *const *options) {
    size_t first = kept->count;
    for (; options && *options; options++)
        strings_add(kept, *options);
    if (kept->count > first && !arguments_read(arguments, (int)(kept->count - first),
                                               (const char *const *)kept->items + first))
        return false;
    return (arguments->operands.count == 0 && !arguments->wants_help &&
            !argument(arguments, "-e")) ||
           refuse("the library takes only options here: no file, -e or --help");
}

static Rat exact(PetrichorTime time) {
    return time.denominator > 0 && time.numerator > INT64_MIN
               ? rat_make(time.numerator, time.denominator)
               : RAT_INVALID;
}

bool span_read(PetrichorTime begin, PetrichorTime end, Span *span) {
    *span = (Span){exact(begin), exact(end)};
    return (rat_valid(span->begin) && rat_valid(span->end) && !rat_less(span->end, span->begin)) ||
           refuse("a span needs denominators above zero, and cannot end before it begins");
}

static bool load(PetrichorPiece *piece, const char *path, const char *text,
                 const char *const *options) {
    static const Command loading = {.name = "events", .reads_piece = true};
    Source *source = &piece->source;
    piece->arguments.command = &loading;
    if (!path && !text)
        return refuse("there is nothing to load: give a path or a text");
    if (path)
        strings_add(&piece->words, path);
    source->path = path ? VEC_LAST(piece->words) : NULL;
    source->name = path ? source->path : "<text>";
    if (text)
        text_add(&source->text, text);
    return options_read(&piece->arguments, &piece->words, options) &&
           (text || read_whole_file(path, &source->text)) &&
           source_load(source, &piece->arguments, NULL, 0);
}

PetrichorPiece *petrichor_load(const char *path, const char *text, const char *const *options,
                               char **messages) {
    Call call;
    call_begin(&call);
    PetrichorPiece *piece = NEW(PetrichorPiece, 1);
    bool loaded = load(piece, path, text, options);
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
    arguments_free(&piece->arguments);
    strings_free(&piece->words);
    free(piece);
}

double petrichor_cycles_per_second(const PetrichorPiece *piece) {
    return rat_to_double(piece->source.piece->cps);
}
