#include "library/loaded.h"
#include "library/options/check_options.h"
#include "library/options/piece_options.h"
#include "views/check/json.h"

struct PetrichorCanceller {
    atomic_bool cancelled;
};

PetrichorCanceller *petrichor_canceller(void) {
    return NEW(PetrichorCanceller, 1);
}

void petrichor_cancel(PetrichorCanceller *canceller) {
    canceller->cancelled = true;
}

void petrichor_canceller_free(PetrichorCanceller *canceller) {
    free(canceller);
}

// Formulas are stored in the piece, which must not change while it is playing. So a check works on
// a copy. Its own -D come after the piece's.
static bool copy_piece(Source *copy, const PetrichorPiece *piece, const Arguments *arguments) {
    SourceOptions options;
    text_append(&copy->text, text_string(&piece->source.text), piece->source.text.count);
    copy->used = used_files_copy(&piece->source.used);
    copy->definitions = strings_copy(&piece->options.definitions);
    bool understood = source_options_read(&options, arguments);
    if (!argument(arguments, "--cps"))
        options.cps = piece->options.cps;
    if (!options.reseeds) {
        options.reseeds = piece->options.reseeds;
        options.seed = piece->options.seed;
    }
    bool copied = understood && source_compile(copy, &options, arguments->messages);
    source_options_free(&options);
    return copied;
}

static CheckStatus check(const Source *source, const Arguments *arguments,
                         const PetrichorCanceller *canceller, char **json) {
    CheckRequest request;
    if (!request_read(&request, source->piece, arguments))
        return CHECK_BAD_INPUT;
    request.effort.cancel = canceller ? &canceller->cancelled : NULL;
    Examination examination = examine(&request);
    if (json)
        *json = examination_json(&examination);
    Diagnostics failures = {0};
    CheckStatus status = examination_finish(&examination, &failures);
    message_diagnostics(arguments->messages, source, &failures);
    request_free(&request);
    return status;
}

PetrichorVerdict petrichor_check_cancellable(const PetrichorPiece *piece,
                                             const char *const *options,
                                             const PetrichorCanceller *canceller, char **json,
                                             char **messages) {
    LibraryCall call;
    call_begin(&call);
    Arguments arguments = {"petrichor_check", .known = {check_options, piece_options},
                           .messages = &call.messages};
    Source copy = {.name = piece->source.name, .path = piece->source.path};
    if (json)
        *json = NULL;
    CheckStatus status = options_read(&arguments, options) && copy_piece(&copy, piece, &arguments)
                             ? check(&copy, &arguments, canceller, json)
                             : CHECK_BAD_INPUT;
    call_end(&call, messages);
    source_close(&copy);
    arguments_free(&arguments);
    return (PetrichorVerdict)status;
}

PetrichorVerdict petrichor_check(const PetrichorPiece *piece, const char *const *options,
                                 char **json, char **messages) {
    return petrichor_check_cancellable(piece, options, NULL, json, messages);
}
