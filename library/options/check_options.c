#include "library/options/check_options.h"

#include "dsl/messages.h"
#include "engine/piece/performance.h"
#include "system/platform.h"

#include <strings.h>

// A search takes a quarter of the machine's memory, and never more than this unless told to.
enum { DEFAULT_MEGABYTES_MAX = 4096, MEGABYTES_MAX = 1 << 24, THREADS_MAX = 256 };

const Option check_options[] = {
    {"--json", NULL, "one JSON document"},
    {"--full", NULL, "the full report on each net, in place of the summary of a piece of music"},
    {"--deadlock", NULL, "ask only whether it can deadlock"},
    {"--count", NULL, "only count the markings and edges"},
    {"--sound", NULL, "ask only whether it is sound"},
    {"--odds", NULL,
     "ask only how likely it is to end or stick, how long it lasts, and what fires"},
    {"--ctl", "FORMULA", "judge only this formula; may be repeated"},
    {"--props", "FILE", "judge only this file's formulas: one a line, or contest XML"},
    {"--under", "VIEW", "played (for a piece) or orders (for a model)"},
    {"--net", "NAME", "check only this net"},
    {"--budget", "MARKINGS", "stop each search at this many markings"},
    {"--memory", "MB", "or at this much memory (a quarter of the machine's, up to 4096)"},
    {"--threads", "N", "threads to search with (as many as pay)"},
    {"--reduce", "LIST", "the only reductions to use, or none (all that are sound)"},
    {"--progress", "MEASURE", "save memory by forgetting what this sum has passed"},
    {0}};

static bool read_limits(const Arguments *arguments, Effort *effort) {
    int64_t markings = 0, threads = processor_count();
    int64_t quarter = megabytes_available() / 4;
    int64_t megabytes =
        quarter > 0 ? MIN_OF(quarter, DEFAULT_MEGABYTES_MAX) : DEFAULT_MEGABYTES_MAX;
    if (!argument_integer(arguments, "--budget", 1, INT64_MAX, &markings) ||
        !argument_integer(arguments, "--memory", 1, MEGABYTES_MAX, &megabytes) ||
        !argument_integer(arguments, "--threads", 1, THREADS_MAX, &threads))
        return false;
    *effort = (Effort){.markings = (size_t)markings,
                       .bytes = (size_t)megabytes << 20,
                       .threads = (unsigned)threads};
    return true;
}

static bool read_view(CheckRequest *request, const Arguments *arguments) {
    static const char *const VIEWS[] = {[VIEW_PLAYED] = "played", [VIEW_ORDERS] = "orders", NULL};
    int view = request->piece->is_model ? VIEW_ORDERS : VIEW_PLAYED;
    request->view_given = argument(arguments, "--under") != NULL;
    bool read = argument_choice(arguments, "--under", VIEWS, &view);
    request->view = (View)view;
    if (read && request->odds && request->view == VIEW_ORDERS)
        return message_error(arguments->messages, "%s",
                             request->piece->is_model
                                 ? "a model has no performances, so it has no odds"
                                 : "--odds is about performances, so it cannot be under orders");
    return read;
}

static bool refuse_reduction(const char *name, size_t length, Text *messages) {
    Text names = {0};
    for (size_t i = 0; REDUCTION_NAMES[i]; i++)
        text_format(&names, "%s, ", REDUCTION_NAMES[i]);
    message_error(messages, "--reduce takes %sor none, joined by commas; not `%.*s`",
                  text_string(&names), (int)length, name);
    VEC_FREE(names);
    return false;
}

static bool read_reductions(CheckRequest *request, const char *list, Text *messages) {
    request->forbidden = list ? ~0U : 0;
    if (!list || strcasecmp(list, "none") == 0)
        return true;
    do {
        list += strspn(list, ", ");
        size_t length = strcspn(list, ", "), i = 0;
        while (REDUCTION_NAMES[i] && (strlen(REDUCTION_NAMES[i]) != length ||
                                      strncasecmp(REDUCTION_NAMES[i], list, length) != 0))
            i++;
        if (!REDUCTION_NAMES[i])
            return refuse_reduction(list, length, messages);
        request->forbidden &= ~(1U << i);
        list += length;
    } while (*list);
    // These two reach a coloured net only through its unfolding.
    if (~request->forbidden & (REDUCE_SYMMETRY | REDUCE_STUBBORN))
        request->forbidden &= ~(unsigned)REDUCE_UNFOLDING;
    return true;
}

static bool read_progress(CheckRequest *request, const char *text, Text *messages) {
    if (!text && request->forbidden != 0 && !(request->forbidden & REDUCE_SWEEP))
        return message_error(messages,
                             "--reduce sweep needs a measure, such as --progress 'tokens(done)'");
    if (text && request->view != VIEW_ORDERS)
        return message_error(messages,
                             "--progress is for a search of all orders; add --under orders");
    return !text || request_read_progress(request, text, messages);
}

static bool read_net(CheckRequest *request, const char *name, Text *messages) {
    Nearest nearest = {.wanted = name};
    for (uint32_t i = 0; name && i < request->piece->nets.count; i++) {
        if (strcmp(request->piece->nets.items[i]->name, name) == 0)
            request->only_net = i;
        nearest_offer(&nearest, request->piece->nets.items[i]->name);
    }
    return !name || request->only_net != NO_INDEX ||
           message_error(messages, "there is no net `%s`%s", name,
                         did_you_mean(nearest.best, '`', "").text);
}

static void take_own_checks(CheckRequest *request) {
    Piece *piece = request->piece;
    for (size_t i = 0; i < piece->checks.count; i++) {
        const Check *check = &piece->checks.items[i];
        VEC_PUSH(request->properties,
                 (Property){arena_format(&piece->arena, "%zu", i + 1), check->text, check->net,
                            check->under_orders ? VIEW_ORDERS : VIEW_PLAYED, check->formula,
                            .kept = check->kept});
    }
}

static bool has_the_views_asked_for(const CheckRequest *request, Text *messages) {
    bool played = request->view == VIEW_PLAYED;
    VEC_EACH (property, request->properties)
        played |= property->view == VIEW_PLAYED;
    Failure failure = {0};
    return !played || piece_can_run(request->piece, &failure) ||
           message_failure(messages, NULL, &failure);
}

bool request_read(CheckRequest *request, Piece *piece, const Arguments *arguments) {
    *request = (CheckRequest){
        .piece = piece,
        .count = argument(arguments, "--count"),
        .deadlock = argument(arguments, "--deadlock"),
        .sound = argument(arguments, "--sound"),
        .odds = argument(arguments, "--odds"),
        .formulas = argument(arguments, "--ctl") || argument(arguments, "--props"),
        .limits_given = argument(arguments, "--budget") || argument(arguments, "--memory"),
        .only_net = NO_INDEX,
    };
    if (request_is_whole(request))
        take_own_checks(request);
    request->summary = request_is_whole(request) && !piece->is_model && piece_makes_sound(piece) &&
                       !argument(arguments, "--full") && !argument(arguments, "--json") &&
                       !argument(arguments, "--under") && !argument(arguments, "--net");
    if (read_view(request, arguments) &&
        read_net(request, argument(arguments, "--net"), arguments->messages) &&
        read_reductions(request, argument(arguments, "--reduce"), arguments->messages) &&
        read_progress(request, argument(arguments, "--progress"), arguments->messages) &&
        read_limits(arguments, &request->effort) && request_read_formulas(request, arguments) &&
        has_the_views_asked_for(request, arguments->messages))
        return true;
    request_free(request);
    return false;
}
