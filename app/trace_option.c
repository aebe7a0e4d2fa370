#include "app/trace_option.h"

#include "analysis/check/witness.h"
#include "library/options/check_options.h"

bool witness_install(Source *source, const Arguments *arguments) {
    if (!argument(arguments, "--trace")) {
        if (argument(arguments, "--ctl") || argument(arguments, "--under"))
            return refuse("--ctl and --under choose a witness, so they need --trace");
        return !source->piece->is_model ||
               refuse("a model has no sounds: --trace sounds a witness, and `petrichor convert "
                      "FILE -o piece.petri` makes a piece of a place/transition net");
    }
    CheckRequest request;
    if (!request_read(&request, source->piece, arguments))
        return false;
    Text title;
    bool found = witness_make_audible(&request, &title);
    if (found)
        say(stderr, "%s\n", text_string(&title));
    else
        complain("there is no witness with any firing to hear; `petrichor check` says what holds");
    VEC_FREE(title);
    request_free(&request);
    return found;
}
