#include "views/editor/context.h"

#include "dsl/syntax/scanner.h"

#include <strings.h>

enum {
    CALLABLE = 1 << NAME_BUILT_IN | 1 << NAME_FUNCTION | 1 << NAME_VALUE,
    ANY_VALUE = CALLABLE | 1 << NAME_NET | 1 << NAME_PARAMETER,
};

// The line as far as the point.
typedef struct {
    Text text;
    const char *first;          // its first word or mark
    const char *quote;          // that opens a quotation which is not closed, or NULL
    const char *call, *subject; // the word before the innermost open `(`, and its chain's first
    size_t open;                // `(` and `{`
    bool in_comment, in_transition, after_equals;
} TypedLine;

static bool is_word_byte(char byte) {
    return (unsigned char)byte >= 0x80 || word_length((char[]){byte, '\0'}) > 0;
}

static const char *word_start(const char *line, const char *at, const char *joiners) {
    while (at > line && (is_word_byte(at[-1]) || strchr(joiners, at[-1])))
        at--;
    return at;
}

static char mark_before(const char *line, const char *at) {
    while (at > line && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return (char)(at > line ? at[-1] : '\0');
}

static bool starts_with(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0 && space_length(text + strlen(word)) > 0;
}

static void read_line(TypedLine *line) {
    typedef struct {
        const char *call, *subject;
    } Level;
    VEC(Level) outer = {0};
    const char *text = text_string(&line->text);
    bool has_blocks = starts_with(line->first, "for") || starts_with(line->first, "if") ||
                      starts_with(line->first, "part");
    for (const char *at = line->first; *at && !line->in_comment; at++) {
        if (*at == '\'' || *at == '"') {
            const char *end = skip_quotation(at);
            line->quote = end == at + 1 || end[-1] != *at ? at : NULL;
            at = end - 1;
        } else if (is_word_byte(*at) && (at == text || !is_word_byte(at[-1]))) {
            line->subject = at == text || at[-1] != '.' ? at : line->subject;
        } else if (*at == '{' && has_blocks && outer.count == 0 && space_length(at + 1) > 0) {
            line->first = skip_space(at + 1);
        } else if (*at == '(' || *at == '{') {
            VEC_PUSH(outer, (Level){*at == '(' ? word_start(text, at, "") : NULL, line->subject});
        } else if ((*at == ')' || *at == '}') && outer.count > 0) {
            line->subject = outer.items[--outer.count].subject;
        } else if (outer.count == 0 && (*at == '[' || *at == ']')) {
            line->in_transition = *at == '[' && mark_before(text, at) == '-';
        }
        line->after_equals |= *at == '=' && outer.count == 0 && !line->in_transition;
        line->in_comment = at[0] == '/' && at[1] == '/';
    }
    line->open = outer.count;
    line->call = outer.count > 0 ? VEC_LAST(outer).call : NULL;
    line->subject = outer.count > 0 ? VEC_LAST(outer).subject : NULL;
    VEC_FREE(outer);
}

static uint32_t net_named(const Outline *outline, const char *word) {
    size_t length = word ? word_length(word) : 0;
    for (uint32_t i = 0; word && i < outline->entities.count; i++) {
        const Entity *entity = &outline->entities.items[i];
        if (entity->kind == NAME_NET && strncmp(entity->name, word, length) == 0 &&
            entity->name[length] == '\0')
            return i;
    }
    return NO_INDEX;
}

static void in_directive(WritingContext *context, const TypedLine *line, const char *word) {
    const char *name = skip_space(line->first + 1);
    context->directives = name == word;
    if (starts_with(name, "timing"))
        context->words = "step event timed ";
    else if (starts_with(name, "conflict"))
        context->words = "priority order round-robin random ";
    else if (starts_with(name, "check"))
        context->words =
            "AG AF EG EF AX EX dead final marked empty tokens has enabled firing sounds ended ";
    else if (starts_with(name, "final") || starts_with(name, "input"))
        context->kinds = 1 << NAME_PLACE;
    else if (!context->directives)
        context->kinds = starts_with(name, "end") ? 1 << NAME_NET : ANY_VALUE;
}

static void in_settings(WritingContext *context, const TypedLine *line, const char *word) {
    const char *text = text_string(&line->text), *previous = word;
    char mark = mark_before(text, word);
    while (previous > text && !is_word_byte(previous[-1]))
        previous--;
    previous = word_start(text, previous, "");
    if (mark == ':')
        context->kinds = 1 << NAME_SOUND;
    else if (mark == '[')
        context->kinds = 1 << NAME_TRANSITION;
    else if (mark == ',' || starts_with(previous, "on"))
        context->kinds = 1 << NAME_PORT;
    else if (strchr("@=<>+-*/%#", mark) || starts_with(previous, "if"))
        context->kinds = ANY_VALUE | 1 << NAME_COLOUR;
    else
        context->words = "if on delay= pri= w= overlap ";
}

static void outside_quotes(WritingContext *context, const TypedLine *line, const char *word) {
    const char *text = text_string(&line->text), *first = line->first;
    bool wires = starts_with(first, "join") || (starts_with(first, "part") && line->after_equals);
    bool is_expression = line->after_equals || *first == '.' || starts_with(first, "for") ||
                         starts_with(first, "if");
    bool is_naming = *first == '#' || starts_with(first, "let") || starts_with(first, "play") ||
                     starts_with(first, "part");
    if (wires) {
        context->kinds = line->open > 0 ? ANY_VALUE | 1 << NAME_PART : 1 << NAME_PART;
    } else if (*first == '!') {
        in_directive(context, line, word);
    } else if (line->open > 0 || is_expression) {
        bool is_method = word > text && word[-1] == '.' && (word - 1 == text || word[-2] != '.');
        context->kinds = is_method ? CALLABLE : ANY_VALUE | (is_expression ? 0u : 1 << NAME_COLOUR);
    } else if (line->in_transition || starts_with(first, "ring") ||
               starts_with(first, "sections")) {
        in_settings(context, line, word);
    } else if (!is_naming) {
        context->kinds = 1 << NAME_PLACE;
        context->keywords = word == first;
    }
}

WritingContext context_at(Document *document, uint32_t offset) {
    const Outline *outline = document_outline(document);
    const Buffer *buffer = &document->buffer;
    uint32_t start = buffer_line(buffer, buffer_line_of(buffer, offset)).offset;
    WritingContext context = {.owner = outline_owner_at(outline, offset), .words = ""};
    TypedLine line = {0};
    text_append(&line.text, buffer->text.items + start, offset - start);
    const char *text = text_string(&line.text), *end = text + strlen(text);
    for (line.first = text; space_length(line.first) > 0;)
        line.first += space_length(line.first);
    read_line(&line);
    const char *word = word_start(text, end, "");
    NameKind kind;
    if (line.in_comment || document_is_too_long(document)) {
        context.kinds = 0;
    } else if (line.quote && *line.quote == '"') {
        context.kinds = 1 << NAME_SOUND;
    } else if (line.call && (line.quote || *line.first == '!') &&
               function_takes_nodes(line.call, word_length(line.call), &kind)) {
        context.kinds = 1u << kind;
        if (line.call > text && line.call[-1] == '.')
            context.owner = net_named(outline, line.subject);
    } else if (!line.quote) {
        outside_quotes(&context, &line, word);
    }
    if (context_takes(&context, NAME_PLACE) || context_takes(&context, NAME_TRANSITION) ||
        *context.words)
        word = word_start(text, end, ".-");
    context.typed = (SourceSpan){offset - (uint32_t)(end - word), (uint32_t)(end - word)};
    VEC_FREE(line.text);
    return context;
}
