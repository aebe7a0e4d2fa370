#include "dsl/syntax/scanner.h"
#include "engine/pattern/functions.h"
#include "views/editor/answers.h"
#include "views/editor/context.h"
#include "views/editor/sounds.h"
#include "views/editor/used_documents.h"

enum { LINE_BYTES_SHOWN = 200 };

// The user's text goes only into `code`, where Markdown means nothing.
typedef struct {
    Text code, help;
    const char *word;
} Hover;

static void describe_function(Hover *hover) {
    const Function *function = function_find(hover->word);
    if (!function)
        return;
    function_write_signature(&hover->code, function);
    text_format(&hover->help, "%s\n\nFor example: `%s`", function_help(function),
                function_example(function));
}

static void describe_sound(void *context, const char *name, const char *detail) {
    Hover *hover = context;
    if (hover->code.count == 0 && strcmp(name, hover->word) == 0)
        text_format(&hover->code, "%s // %s", name, detail);
}

static void add_line(Text *code, const Buffer *buffer, uint32_t line) {
    SourceSpan span = buffer_line(buffer, line);
    const char *text = buffer->text.items + span.offset;
    size_t indent = MIN_OF(strspn(text, " \t"), span.length), length = span.length - indent;
    while (length > LINE_BYTES_SHOWN || (text[indent + length] & 0xC0) == 0x80)
        length = MIN_OF(length - 1, LINE_BYTES_SHOWN);
    text_format(code, "%s%.*s%s", code->count > 0 ? "\n" : "", (int)length, text + indent,
                indent + length < span.length ? "…" : "");
}

static bool is_comment(const Buffer *buffer, uint32_t line) {
    const char *text = buffer->text.items + buffer_line(buffer, line).offset;
    return strncmp(text + strspn(text, " \t"), "//", 2) == 0;
}

static void describe_entity(Hover *hover, Document *document, uint32_t index) {
    enum { COMMENT_LINES_SHOWN = 6 };
    static const char *const KINDS[NAME_KINDS] = {
        [NAME_NET] = "A net",
        [NAME_PLACE] = "A place",
        [NAME_TRANSITION] = "A transition",
        [NAME_VOICE] = "A voice",
        [NAME_VALUE] = "A value",
        [NAME_FUNCTION] = "A function",
        [NAME_PARAMETER] = "A parameter, or a loop's variable",
        [NAME_COLOUR] = "The colour of a token that an arc takes",
        [NAME_PART] = "A part",
        [NAME_PORT] = "A port"};
    const Entity *entity = &document_outline(document)->entities.items[index];
    const Buffer *buffer = &document->buffer;
    const char *fate =
        document->loaded == document->revision ? document_fate(document, index) : NULL;
    if (entity->definition.length == 0)
        return;
    uint32_t line = buffer_line_of(buffer, entity->definition.offset), first = line;
    while (first > 0 && line - first < COMMENT_LINES_SHOWN && is_comment(buffer, first - 1))
        first--;
    for (; first <= line; first++)
        add_line(&hover->code, buffer, first);
    if (fate)
        text_format(&hover->code, "\n// %s", fate);
    text_format(&hover->help, "%s, from line %u.",
                entity->is_stem ? "The start of several names" : KINDS[entity->kind], line + 1);
}

static json_t *contents_of(const Hover *hover, bool markdown) {
    Text fence = {0}, all = {0};
    text_add(&fence, "```");
    while (markdown && strstr(hover->code.items, fence.items))
        text_add(&fence, "`");
    if (markdown)
        text_format(&all, "%spetri\n%s\n%s\n", fence.items, hover->code.items, fence.items);
    else
        text_format(&all, "%s\n", hover->code.items);
    text_add(&all, text_string(&hover->help));
    json_t *contents = json_pack("{ss so}", "kind", markdown ? "markdown" : "plaintext", "value",
                                 json_of_text(all.items));
    VEC_FREE(fence);
    VEC_FREE(all);
    return contents;
}

json_t *answer_hover(const EditorQuery *query) {
    Document *document = query->document;
    const char *text = document->buffer.text.items;
    const Mention *mention = outline_mention_at(document_outline(document), query->offset);
    // Help is wanted most in a statement that is half written, and has no mentions.
    WritingContext context = context_at(document, query->offset);
    SourceSpan at = {context.typed.offset, (uint32_t)word_length(text + context.typed.offset)};
    if (mention) {
        at = mention->at;
        context.kinds = 1u << mention->kind;
    }
    UsedDocuments used = used_documents_open(document);
    UsedName elsewhere = used_name_at(&used, document, query->offset);
    char *word = strndup(text + at.offset, at.length);
    Hover hover = {.word = word};
    if (elsewhere.document) {
        describe_entity(&hover, elsewhere.document, elsewhere.entity);
        text_format(&hover.code, "\n// in %s", path_name(elsewhere.document->path));
    } else if (context_takes(&context, NAME_BUILT_IN)) {
        describe_function(&hover);
    } else if (context_takes(&context, NAME_SOUND)) {
        Sounds sounds = sounds_open(document->compiled ? &document->compiled->source : NULL);
        sounds_each(&sounds, describe_sound, &hover);
        sounds_close(&sounds);
    } else if (mention) {
        describe_entity(&hover, document, mention->entity);
    }
    json_t *result =
        hover.code.count == 0
            ? NULL
            : json_pack("{so so}", "contents", contents_of(&hover, query->shows_markdown), "range",
                        buffer_range(&document->buffer, at));
    VEC_FREE(hover.code);
    VEC_FREE(hover.help);
    free(word);
    used_documents_close(&used);
    return result;
}
