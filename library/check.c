#include "app/arguments.h"
#include "app/check/examination.h"
#include "library/loaded.h"

extern const Command check_command;

static ExitStatus check(const Source *source, const Arguments *arguments, char **json) {
    Request request;
    if (!request_read(&request, source, arguments))
        return EXIT_BAD_INPUT;
    Examination examination = examine(&request);
    if (json)
        *json = examination_json(&examination);
    ExitStatus status = examination_finish(&examination, source);
    request_free(&request);
    return status;
}

// Formulas are loaded into the piece, which must not change while it is playing. So this checks a
// copy.
PetrichorVerdict petrichor_check(const PetrichorPiece *piece, const char *const *options,
                                 char **json, char **messages) {
    Arguments arguments = {.command = &check_command};
    Source copy = {.name = piece->source.name, .path = piece->source.path};
    Strings words = {0};
    Call call;
    if (json)
        *json = NULL;
    call_begin(&call);
    VEC_ASSIGN(arguments.options, piece->arguments.options);
    text_append(&copy.text, text_string(&piece->source.text), piece->source.text.count);
    ExitStatus status =
        options_read(&arguments, &words, options) && source_load(&copy, &arguments, NULL, 0)
            ? check(&copy, &arguments, json)
            : EXIT_BAD_INPUT;
    call_end(&call, messages);
    source_close(&copy);
    arguments_free(&arguments);
    strings_free(&words);
    return (PetrichorVerdict)status;
}
