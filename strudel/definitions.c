// The song's constants and functions. Each becomes one `let` for every spelling that its uses need,
// which is nearly always one.
#include "dsl/syntax/names.h"
#include "engine/pattern/functions.h"
#include "strudel/translator.h"

typedef struct LetSpelling LetSpelling;
struct LetSpelling {
    SongWant want;
    const char *parameters; // NULL unless it is a function
    const char *body;       // NULL if an earlier spelling says the same, or it failed
    Phrase named;
    LetSpelling *next;
};

struct SongDefinition {
    const char *name;
    const JsNode *value;
    size_t statement;
    bool is_method, has_used_entry, is_unused;
    LetSpelling *spellings;
    SongDefinition *earlier;    // of the same name
    SongDefinition *next_entry; // of the same statement
};

struct Definitions {
    KeySet names, taken;
    VEC(SongDefinition *) latest;  // by name
    SongDefinition **of_statement; // NULL where a statement defines nothing
    SongDefinition **of_entry;     // by the entry's node
};

const char *allowed_name(Translator *t, const char *name, bool is_function) {
    char *plain = FORMAT(t, "%s", name);
    for (char *at = plain; *at; at += MAX_OF(word_length(at), 1))
        if (word_length(at) == 0)
            *at = '_';
    // A function would hide the method of its name, and any value one that a translation calls.
    bool hides =
        is_function
            ? function_find(plain) != NULL
            : name_among(plain,
                         "stack seq run rev pow silence midinote min max floor ceil round abs");
    bool is_free = name_is_identifier(plain) && !hides && !word_is_reserved(plain, strlen(plain));
    return is_free ? plain : FORMAT(t, "my_%s", plain);
}

const char *unique_name(Translator *t, KeySet *taken, const char *name) {
    const char *unique = name;
    for (int n = 2; key_set_find(taken, unique, strlen(unique)) != NO_INDEX; n++) {
        // Past a few, counting up from 2 each time would be slow.
        unique = FORMAT(t, "%s_%zu", name, n < 100 ? (size_t)n : taken->keys.count + (size_t)n);
        t->steps++;
    }
    key_set_add(taken, unique, strlen(unique));
    return unique;
}

// As in `register('name', (amount, pattern) => …)`.
static bool is_registration(const JsNode *node) {
    return node->kind == JS_CALL && node->left->kind == JS_NAME &&
           strcmp(node->left->text, "register") == 0 && node->count >= 2 &&
           node->items[0]->kind == JS_STRING && node->items[1]->kind == JS_FUNCTION;
}

void definitions_collect(Translator *t) {
    const JsProgram *program = t->program;
    Definitions *all = t->definitions = NEW(Definitions, 1);
    all->of_statement = ARENA_NEW(&t->arena, SongDefinition *, program->statements.count);
    all->of_entry = ARENA_NEW(&t->arena, SongDefinition *, program->node_count);
    for (size_t i = 0; i < program->statements.count; i++) {
        const JsStatement *statement = &program->statements.items[i];
        bool is_method = is_registration(statement->value);
        if (statement->kind != JS_DEFINITION && !is_method)
            continue;
        SongDefinition *definition = all->of_statement[i] = ARENA_NEW(&t->arena, SongDefinition, 1);
        *definition =
            (SongDefinition){statement->name, statement->value, i, .is_method = is_method};
        if (is_method) {
            definition->name = statement->value->items[0]->text;
            definition->value = statement->value->items[1];
        }
        uint32_t index = key_set_add(&all->names, definition->name, strlen(definition->name));
        if (index == all->latest.count)
            VEC_PUSH(all->latest, NULL);
        definition->earlier = all->latest.items[index];
        all->latest.items[index] = definition;
    }
}

void definitions_free(Translator *t) {
    key_set_free(&t->definitions->names);
    key_set_free(&t->definitions->taken);
    VEC_FREE(t->definitions->latest);
    free(t->definitions);
}

const JsScope *scope_of_statement(Translator *t, size_t statement) {
    return arena_copy(&t->arena, &(JsScope){.statement = statement}, 1, sizeof(JsScope));
}

const JsScope *parameter_named(const JsScope *scope, const char *name) {
    while (scope->name && strcmp(scope->name, name) != 0)
        scope = scope->outer;
    return scope->name ? scope : NULL;
}

// The last before the statement; or else the first after it, which a function may look ahead to.
static SongDefinition *definition_named(Translator *t, const char *name, const JsScope *scope) {
    uint32_t index = key_set_find(&t->definitions->names, name, strlen(name));
    SongDefinition *found = NULL;
    for (SongDefinition *each = index == NO_INDEX ? NULL : t->definitions->latest.items[index];
         each; each = each->earlier, t->steps++) {
        if (each->statement < scope->statement)
            return each;
        if (each->statement > scope->statement && scope->name)
            found = each;
    }
    return found;
}

SongDefinition *method_named(Translator *t, const char *name, const JsScope *scope) {
    SongDefinition *definition = definition_named(t, name, scope);
    return definition && definition->is_method ? definition : NULL;
}

static SongDefinition *entry_of(Translator *t, SongDefinition *whole, const char *key) {
    const JsNode *list = whole->value, *value = NULL;
    for (size_t i = 0; list->kind == JS_OBJECT && i < list->count; i++, t->steps++)
        if (list->items[i]->kind == JS_PAIR && strcmp(list->items[i]->text, key) == 0)
            value = list->items[i]->left;
    char *end;
    unsigned long index = strtoul(key, &end, 10);
    if (list->kind == JS_ARRAY && end > key && !*end && index < list->count)
        value = list->items[index];
    if (!value)
        return NULL;
    SongDefinition **entry = &t->definitions->of_entry[value->id];
    if (!*entry) {
        SongDefinition *top = t->definitions->of_statement[whole->statement];
        *entry = ARENA_NEW(&t->arena, SongDefinition, 1);
        **entry = (SongDefinition){FORMAT(t, "%s_%s", whole->name, key), value, whole->statement,
                                   .next_entry = top->next_entry};
        top->next_entry = *entry;
        top->has_used_entry = true;
    }
    return *entry;
}

SongDefinition *definition_of(Translator *t, const JsNode *node, const JsScope *scope) {
    if (node->kind == JS_NAME)
        return parameter_named(scope, node->text) ? NULL : definition_named(t, node->text, scope);
    bool has_key =
        node->kind == JS_MEMBER || (node->kind == JS_INDEX && node->right->kind <= JS_STRING);
    if (!has_key || !translator_enter(t, node))
        return NULL;
    SongDefinition *whole = definition_of(t, node->left, scope);
    t->depth--;
    return whole ? entry_of(t, whole, node->right ? node->right->text : node->text) : NULL;
}

const JsNode *definition_value(Translator *t, const SongDefinition *definition,
                               const JsScope **scope) {
    *scope = scope_of_statement(t, definition->statement);
    return definition->value;
}

static bool wants_equal(SongWant a, SongWant b) {
    return wants_read_alike(a, b) && a.operation == b.operation && a.degrees == b.degrees &&
           a.pitched == b.pitched && a.numbered == b.numbered && a.sounded == b.sounded;
}

static Phrase add_spelling(Translator *t, SongDefinition *definition, SongWant want,
                           const char *parameters, Phrase body) {
    LetSpelling made = {want, parameters, body.text, body, NULL}, **end = &definition->spellings;
    for (; *end; end = &(*end)->next, t->steps++) {
        const LetSpelling *known = *end;
        if (made.body && known->body && strcmp(known->body, made.body) == 0 &&
            !known->parameters == !parameters) {
            made.body = NULL;
            made.named.text = known->named.text;
        }
    }
    if (made.body)
        made.named.text = unique_name(t, &t->definitions->taken,
                                      allowed_name(t, definition->name, parameters != NULL));
    made.named.looseness = 0;
    if (!parameters || made.body || !definition->spellings)
        *end = arena_copy(&t->arena, &made, 1, sizeof made);
    return made.named;
}

Phrase definition_use(Translator *t, SongDefinition *definition, SongWant want) {
    for (const LetSpelling *known = definition->spellings; known; known = known->next, t->steps++)
        if (!known->parameters && wants_equal(known->want, want))
            return known->named;
    const JsScope *scope = scope_of_statement(t, definition->statement);
    return add_spelling(t, definition, want, NULL, translate(t, definition->value, scope, want));
}

Phrase definition_use_as_function(Translator *t, SongDefinition *definition, const char *parameters,
                                  Phrase body) {
    return add_spelling(t, definition, (SongWant){0}, parameters, body);
}

bool statement_defines(const Translator *t, size_t statement) {
    return t->definitions->of_statement[statement];
}

void definition_use_if_unused(Translator *t, size_t statement) {
    SongDefinition *definition = t->definitions->of_statement[statement];
    if (!definition || definition->spellings || definition->has_used_entry)
        return;
    const JsNode *value = definition->value;
    JsArgument unseen = unseen_argument(), *arguments[PARAMETERS_MAX];
    size_t count = 0;
    for (const JsNode *inner = value; inner->kind == JS_FUNCTION; inner = inner->left)
        for (size_t i = 0; i < inner->count && count < PARAMETERS_MAX; i++)
            arguments[count++] = &unseen;
    Phrase named = value->kind == JS_FUNCTION
                       ? definition_applied(t, definition, arguments, count, (SongWant){0})
                       : definition_use(t, definition, (SongWant){.reading = READ_WORD});
    definition->is_unused = !named.text || (named.form == FORM_BARE && !named.is_number);
}

static const char *spelling_lines(Translator *t, const SongDefinition *definition,
                                  Phrase *failure) {
    Text lines = {0};
    for (const LetSpelling *each = definition->spellings; each; each = each->next) {
        bool has_parameters = each->parameters && *each->parameters;
        if (!each->named.text)
            *failure = each->named;
        if (each->body)
            text_format(&lines, "%slet %s%s = %s", lines.count > 0 ? "\n" : "", each->named.text,
                        has_parameters ? FORMAT(t, "(%s)", each->parameters) : "", each->body);
    }
    const char *text =
        lines.count > 0 ? as_part(t, whole_part(definition->value), text_string(&lines)) : "";
    VEC_FREE(lines);
    return text;
}

const char *definition_lines(Translator *t, size_t statement) {
    const SongDefinition *top = t->definitions->of_statement[statement];
    const JsStatement *written = &t->program->statements.items[statement];
    // What its words are cannot be told, and the music does not depend on it.
    if (top->is_unused)
        return remark_quoting(t, "nothing uses this, so it is left as it was", written->first,
                              written->last);
    VEC(const char *) entries = {0};
    Phrase failure = {0};
    for (const SongDefinition *each = top; each; each = each->next_entry) {
        const char *lines = spelling_lines(t, each, &failure);
        if (*lines)
            VEC_PUSH(entries, lines);
    }
    Text text = {0};
    for (size_t i = entries.count; i-- > 0;)
        text_format(&text, "%s%s", entries.items[i], i > 0 ? "\n" : "");
    if (failure.why)
        text_add(&text, remark_failure(t, failure, written->first, written->last));
    const char *copy = FORMAT(t, "%s", text_string(&text));
    VEC_FREE(text);
    VEC_FREE(entries);
    return copy;
}
