// Reads --ctl and --props. A formula is about every net that has the names which it uses.
#include "dsl/contest_formulas.h"
#include "dsl/formula.h"
#include "dsl/messages.h"
#include "dsl/models/model.h"
#include "library/options/check_options.h"
#include "system/file.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    CheckRequest *request;
    Source source; // of the formulas, for messages
    size_t count;  // of formulas so far
    Text *messages;
    bool failed;
} FormulaReading;

typedef struct {
    const char *start, *end;
} FormulaLine;

static FormulaLine trimmed(FormulaLine line) {
    while (line.start < line.end && isspace((unsigned char)*line.start))
        line.start++;
    while (line.start < line.end && isspace((unsigned char)line.end[-1]))
        line.end--;
    return line;
}

static const char *line_kept(Piece *piece, FormulaLine line) {
    return arena_format(&piece->arena, "%.*s", (int)(line.end - line.start), line.start);
}

// The word before a colon, which no formula begins with. It is taken off the line.
static const char *take_label(Piece *piece, FormulaLine *line) {
    const char *colon = line->start;
    while (colon < line->end && !strchr(":('\"", *colon))
        colon++;
    if (colon == line->end || *colon != ':')
        return NULL;
    const char *label = line_kept(piece, trimmed((FormulaLine){line->start, colon}));
    *line = trimmed((FormulaLine){colon + 1, line->end});
    return label;
}

static void read_labels(Piece *piece, FormulaLine *line, Property *property) {
    for (const char *label; (label = take_label(piece, line));) {
        if (strcasecmp(label, "orders") == 0)
            property->view = VIEW_ORDERS;
        else if (strcasecmp(label, "played") == 0)
            property->view = VIEW_PLAYED;
        else
            property->id = label;
    }
}

// Returns false, with the failure that came furthest into the line, if it suits no net.
static bool add_for_each_net(FormulaReading *reading, FormulaLine line, Property property,
                             Failure *furthest) {
    CheckRequest *request = reading->request;
    Piece *piece = request->piece;
    size_t before = request->properties.count;
    property.text = line_kept(piece, line);
    if (piece->nets.count == 0 && strstr(property.text, "sounds"))
        piece_add_blank_net(piece);
    for (property.net = 0; property.net < piece->nets.count; property.net++) {
        if (!request_covers(request, property.net))
            continue;
        Failure failure = {0};
        bool needs_net = false;
        FormulaScope scope = {piece->nets.items[property.net], &piece->arena, piece->store,
                              .piece = piece->is_model ? NULL : piece, .needs_net = &needs_net};
        property.formula =
            formula_parse(&scope, line.start, (size_t)(line.end - line.start),
                          (uint32_t)(line.start - text_string(&reading->source.text)), &failure);
        // One that says whose each name is means the same for every net, and goes with its first.
        const Net *first =
            property.formula && !needs_net ? formula_first_net(property.formula, scope.net) : NULL;
        if (first && first != scope.net && request->only_net == NO_INDEX)
            continue;
        if (property.formula)
            VEC_PUSH(request->properties, property);
        else if (!furthest->failed || failure.at.offset > furthest->at.offset)
            *furthest = failure;
        if (property.formula && !needs_net &&
            (first || formula_contains(property.formula, FORMULA_SOUNDS, FORMULA_ENDED)))
            break;
    }
    return request->properties.count > before;
}

// An id may also stand before its formula with only a space between.
static bool add_with_bare_id(FormulaReading *reading, FormulaLine line, Property property,
                             Failure *furthest) {
    const char *space = line.start;
    while (space < line.end && !isspace((unsigned char)*space))
        space++;
    Piece *piece = reading->request->piece;
    property.id = line_kept(piece, (FormulaLine){line.start, space});
    // A misspelt operator must not pass for an id, and leave a different formula.
    if (space == line.end || (*space != '\t' && !strpbrk(property.id, "0123456789")) ||
        strpbrk(property.id, "(!"))
        return false;
    return add_for_each_net(reading, trimmed((FormulaLine){space, line.end}), property, furthest);
}

static void refuse_formula(FormulaReading *reading, Failure *failure) {
    failure_set(failure, NOWHERE, "the piece has no net for a formula to be about");
    message_failure(reading->messages, &reading->source, failure);
    reading->failed = true;
}

static void read_formula(FormulaReading *reading, FormulaLine line, bool from_file) {
    Piece *piece = reading->request->piece;
    Property property = {.id = arena_format(&piece->arena, "%zu", ++reading->count),
                         .view = reading->request->view};
    read_labels(piece, &line, &property);
    Failure failure = {0};
    if (add_for_each_net(reading, line, property, &failure) ||
        (from_file && add_with_bare_id(reading, line, property, &failure)))
        return;
    refuse_formula(reading, &failure);
}

static void read_lines(FormulaReading *reading) {
    const char *next = text_string(&reading->source.text), *end = next + reading->source.text.count;
    size_t before = reading->count;
    // A lone CR ends a line too, and messages count lines by LF.
    VEC_EACH (byte, reading->source.text)
        if (*byte == '\r' && byte + 1 < end && byte[1] != '\n')
            *byte = '\n';
    if (strncmp(next, "\xEF\xBB\xBF", 3) == 0)
        next += 3;
    while (next < end) {
        const char *newline = memchr(next, '\n', (size_t)(end - next));
        FormulaLine line = trimmed((FormulaLine){next, newline ? newline : end});
        next = newline ? newline + 1 : end;
        if (line.start < line.end && *line.start != '#' && strncmp(line.start, "//", 2) != 0)
            read_formula(reading, line, true);
    }
    if (reading->count == before) {
        message_error(reading->messages, "%s holds no formula", reading->source.name);
        reading->failed = true;
    }
}

// The contest knows nothing of time, and gives a dead marking no next state.
static void read_contest(FormulaReading *reading) {
    CheckRequest *request = reading->request;
    Piece *piece = request->piece;
    const Text *text = &reading->source.text;
    size_t before = request->properties.count;
    Failure failure = {0};
    for (uint32_t net = 0; net < piece->nets.count; net++) {
        if (!request_covers(request, net))
            continue;
        ContestFormulas formulas = contest_formulas_read(piece->nets.items[net], text->items,
                                                         text->count, &piece->arena, &failure);
        VEC_EACH (read, formulas)
            VEC_PUSH(request->properties,
                     (Property){read->id, read->text, net,
                                request->view_given ? request->view : VIEW_ORDERS, read->formula,
                                .dead_states_end = true});
    }
    if (request->properties.count == before)
        refuse_formula(reading, &failure);
}

static void read_file(FormulaReading *reading) {
    const Text *text = &reading->source.text;
    (is_model_text(NULL, text_string(text), text->count) ? read_contest : read_lines)(reading);
}

bool request_read_formulas(CheckRequest *request, const Arguments *arguments) {
    FormulaReading reading = {.request = request, .messages = arguments->messages};
    VEC_EACH (given, arguments->options) {
        Text *text = &reading.source.text;
        text->count = 0;
        if (strcmp(given->option->name, "--ctl") == 0) {
            reading.source.name = "<--ctl>";
            text_add(text, given->value);
            read_formula(&reading,
                         trimmed((FormulaLine){text_string(text), text_string(text) + text->count}),
                         false);
        } else if (strcmp(given->option->name, "--props") == 0) {
            reading.source.name = given->value;
            Failure failure = {0};
            if (file_read(given->value, text, &failure))
                read_file(&reading);
            else
                reading.failed = !message_failure(reading.messages, NULL, &failure);
        }
    }
    VEC_FREE(reading.source.text);
    return !reading.failed;
}
