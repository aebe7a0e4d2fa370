// The song's statements: its tempo, its voices, and what is left out.

#include "strudel/translator.h"

typedef enum {
    DOES_DEFINE,
    DOES_PLAY,
    DOES_SET_TEMPO,
    DOES_TRANSFORM_ALL,
    DOES_LOAD,
    DOES_DRAW,
    DOES_NOTHING, // it is a pattern that Strudel does not play
} StatementPurpose;

typedef struct {
    Translator *t;
    KeySet voice_names;
    unsigned features; // of all the voices
} SongWriter;

// The name of the function that is called, or "".
static const char *called_name(const JsNode *node) {
    bool is_named =
        node->kind == JS_CALL && (node->left->kind == JS_NAME || node->left->kind == JS_MEMBER);
    return is_named ? node->left->text : "";
}

static const char *first_name(const JsNode *node) {
    while (node->kind == JS_CALL || node->kind == JS_MEMBER)
        node = node->left;
    return node->kind == JS_NAME ? node->text : "";
}

static StatementPurpose purpose_of(const Translator *t, size_t index) {
    const JsStatement *statement = &t->program->statements.items[index];
    const JsNode *value = statement->value;
    const char *name = called_name(value), *first = first_name(value);
    if (statement_defines(t, index))
        return DOES_DEFINE;
    if (name_among(first, "console initHydra render s0 s1 s2 s3") || strcmp(name, "out") == 0)
        return DOES_DRAW;
    if (*name && value->left->kind == JS_NAME) {
        if (name_among(name, "setcps setCps setcpm setCpm"))
            return DOES_SET_TEMPO;
        if (name_among(name, "all each"))
            return DOES_TRANSFORM_ALL;
        if (name_among(name, "samples aliasBank setDefaultVoicings setVoicingRange"))
            return DOES_LOAD;
    }
    return statement->kind == JS_LABELLED ? DOES_PLAY : DOES_NOTHING;
}

// With no labels the last pattern plays. Of two with one label, the later does.
static void choose_voices(const Translator *t, StatementPurpose *purposes) {
    const JsProgram *program = t->program;
    KeySet labels = {0};
    size_t last = SIZE_MAX;
    for (size_t i = program->statements.count; i-- > 0;) {
        const JsStatement *statement = &program->statements.items[i];
        size_t known = labels.keys.count;
        if (purposes[i] == DOES_NOTHING && last == SIZE_MAX && statement->value->kind != JS_OTHER)
            last = i;
        if (purposes[i] == DOES_PLAY && *statement->name != '_' &&
            key_set_add(&labels, statement->name, strlen(statement->name)) < known &&
            !strchr(statement->name, '$'))
            purposes[i] = DOES_NOTHING;
    }
    if (labels.keys.count == 0 && last != SIZE_MAX)
        purposes[last] = DOES_PLAY;
    key_set_free(&labels);
}

static const char *failed(Translator *t, Phrase failure, const JsStatement *statement) {
    return remark_failure(t, failure, statement->first, statement->last);
}

static const char *tempo_line(Translator *t, const JsStatement *statement, const JsScope *scope) {
    const JsNode *call = statement->value;
    Phrase rate = call->count == 1 ? translate(t, call->items[0], scope, (SongWant){0})
                                   : (Phrase){.text = ""};
    if (rate.text && !(rate.is_number && rate.least > 0))
        rate = untranslatable(t, call, "the tempo must be one number above 0");
    if (!rate.text)
        return failed(t, rate, statement);
    const JsNode *written = call->items[0];
    bool is_per_minute = name_among(called_name(call), "setcpm setCpm");
    const char *line = NULL;
    if (is_per_minute) {
        size_t length = strlen(rate.text);
        if (written->kind == JS_BINARY && rate.looseness == 1 &&
            strcmp(rate.text + length - 2, "/4") == 0)
            line = FORMAT(t, "!bpm %.*s", (int)length - 2, rate.text);
        rate = number_phrase(FORMAT(t, rate.looseness > 1 ? "(%s)/60" : "%s/60", rate.text),
                             rate.least / 60, 1);
    }
    t->tempo = rate;
    return as_part(t, whole_part(written), line ? line : FORMAT(t, "!cps %s", rate.text));
}

static const char *voice_name(SongWriter *writer, const char *label, const JsNode *node,
                              Phrase voice) {
    Translator *t = writer->t;
    label += strspn(label, "_$");
    label = FORMAT(t, "%.*s", (int)strcspn(label, "$"), label);
    const char *name = *label                  ? label
                       : node->kind == JS_NAME ? node->text
                       : voice.sound ? voice.sound + (strncmp(voice.sound, "gm_", 3) == 0 ? 3 : 0)
                                     : "voice";
    return unique_name(t, &writer->voice_names, allowed_name(t, name, false));
}

static const char *voice_line(SongWriter *writer, const char *label, const JsNode *node,
                              const JsScope *scope, uint32_t first) {
    Translator *t = writer->t;
    Phrase voice = translate(t, node, scope, (SongWant){0});
    if (voice.text && voice.form == FORM_BARE)
        voice = untranslatable(t, node, "these values go to no control, such as `note` or `s`");
    if (!voice.text)
        return remark_failure(t, voice, first, node->last);
    voice = with_a_sound(t, settled(t, voice, (SongWant){0}));
    writer->features |= voice.features;
    if (*label == '_' || (*label && label[strlen(label) - 1] == '_'))
        voice = followed_by(t, voice, ".hush()");
    return as_part(t, whole_part(node),
                   FORMAT(t, "play %s = %s", voice_name(writer, label, node, voice), voice.text));
}

static bool is_layered(const JsNode *node) {
    return name_among(first_name(node), "stack arrange");
}

// The layers of a song that is one `stack` are its voices, so that each can be muted and mixed.
static const char *voice_lines(SongWriter *writer, const JsStatement *statement,
                               const JsScope *scope) {
    Translator *t = writer->t;
    const JsNode *stack = statement->value;
    const char *label = statement->name ? statement->name : "";
    while (is_drawing(called_name(stack)) && stack->left->kind == JS_MEMBER)
        stack = stack->left->left;
    if (label[strspn(label, "$")] || strcmp(called_name(stack), "stack") != 0 ||
        stack->left->kind != JS_NAME || stack->count == 0)
        return voice_line(writer, statement->name || !is_layered(stack) ? label : "song",
                          statement->value, scope, statement->first);
    Text lines = {0};
    for (size_t i = 0; i < stack->count; i++) {
        const JsNode *item = stack->items[i];
        if (i > 0)
            text_format(&lines, "%s%s\n", comments_before(t, item->first - 1),
                        gap_before(t, item->first));
        else
            text_add(&lines, gap_before(t, item->first));
        text_add(&lines, voice_line(writer, "", item, scope, item->first));
    }
    const char *text = FORMAT(t, "%s%s", text_string(&lines), gap_before(t, stack->pivot));
    VEC_FREE(lines);
    return text;
}

static const char *all_line(SongWriter *writer, const JsStatement *statement,
                            const JsScope *scope) {
    Translator *t = writer->t;
    const JsNode *call = statement->value;
    if (call->count != 1)
        return failed(t, untranslatable(t, call, "`all` takes one function"), statement);
    if (t->refusals[whole_part(call)])
        return failed(t, untranslatable(t, call, "%s", t->refusals[whole_part(call)]), statement);
    JsArgument voices = unseen_argument();
    voices.value.features =
        (writer->features | HAS_OCTAVE | HAS_SOUND) & ~(unsigned)HAS_LOOSE_VALUE;
    Transform transform = translate_transform(t, call->items[0], scope, &voices, (SongWant){0});
    if (!transform.body.text)
        return failed(t, transform.body, statement);
    const char *body = transform.body.text;
    if (strcmp(without_marks(&t->arena, body), transform.parameter) == 0)
        return body + strlen(transform.parameter);
    return as_part(t, whole_part(call), FORMAT(t, "all(%s)", transform_phrase(t, transform).text));
}

static const char *left_out_line(Translator *t, StatementPurpose purpose,
                                 const JsStatement *statement, const JsScope *scope) {
    if (purpose == DOES_DRAW)
        return "";
    if (purpose == DOES_LOAD)
        return remark_quoting(t,
                              strstr(called_name(statement->value), "Voicing")
                                  ? "our styles of voicing are chosen with `dict`"
                                  : "nothing is downloaded; name a folder with `!samples`",
                              statement->first, statement->last);
    // Anything but a pattern may have been written for what it does.
    if (statement->kind != JS_LABELLED) {
        Phrase pattern = translate(t, statement->value, scope, (SongWant){0});
        if (!pattern.text)
            return failed(t, pattern, statement);
    }
    return remark_quoting(t,
                          statement->kind == JS_LABELLED
                              ? "this is not played, as a later pattern has the same label"
                              : "this is not played, as it has no label",
                          statement->first, statement->last);
}

// The tempo is needed by the voices, and they by `all`, and every use by the definitions.
static void translate_statements(SongWriter *writer, const StatementPurpose *purposes,
                                 const char **lines) {
    Translator *t = writer->t;
    const JsStatement *statements = t->program->statements.items;
    size_t count = t->program->statements.count;
    bool has_tempo = false;
    for (size_t i = count; i-- > 0;)
        if (purposes[i] == DOES_SET_TEMPO) {
            lines[i] = has_tempo ? remark_quoting(t, "a later line sets the tempo",
                                                  statements[i].first, statements[i].last)
                                 : tempo_line(t, &statements[i], scope_of_statement(t, i));
            has_tempo = true;
        }
    for (size_t i = 0; i < count; i++)
        if (purposes[i] == DOES_PLAY)
            lines[i] = voice_lines(writer, &statements[i], scope_of_statement(t, i));
    for (size_t i = 0; i < count; i++)
        if (purposes[i] == DOES_TRANSFORM_ALL)
            lines[i] = all_line(writer, &statements[i], scope_of_statement(t, i));
        else if (purposes[i] >= DOES_LOAD)
            lines[i] = left_out_line(t, purposes[i], &statements[i], scope_of_statement(t, i));
    for (size_t i = count; i-- > 0;)
        definition_use_if_unused(t, i);
    for (size_t i = 0; i < count; i++)
        if (purposes[i] == DOES_DEFINE)
            lines[i] = definition_lines(t, i);
}

bool song_write(Translator *t, Text *marked) {
    const JsProgram *program = t->program;
    size_t count = program->statements.count;
    StatementPurpose *purposes = ARENA_NEW(&t->arena, StatementPurpose, count);
    const char **lines = ARENA_NEW(&t->arena, const char *, count);
    t->tempo = number_phrase("0.5", 0.5, 0);
    definitions_collect(t);
    for (size_t i = 0; i < count; i++)
        purposes[i] = purpose_of(t, i);
    choose_voices(t, purposes);
    SongWriter writer = {.t = t};
    translate_statements(&writer, purposes, lines);
    bool has_pattern = false, has_text = false;
    uint32_t next = 0;
    for (size_t i = 0; i <= count && !t->limit.failed; i++) {
        const JsStatement *statement = i < count ? &program->statements.items[i] : NULL;
        uint32_t first = statement ? statement->first : (uint32_t)program->tokens.count - 1;
        for (; next <= first; next++)
            text_add(marked, next == first ? gap_before(t, next) : comments_before(t, next));
        if (!statement)
            break;
        // What is quoted whole has its comments in it.
        bool is_quoted = *lines[i] && !*without_marks(&t->arena, lines[i]);
        text_format(marked, "\n%s%s%s", has_text ? "" : "!samples 'built-in'\n",
                    is_quoted && purposes[i] != DOES_TRANSFORM_ALL
                        ? ""
                        : marks_for_stray_comments(&t->arena, program, lines[i], first + 1,
                                                   statement->last),
                    lines[i]);
        next = statement->last + 1;
        has_text = true;
        has_pattern |= purposes[i] == DOES_PLAY || statement->value->kind == JS_OTHER;
    }
    key_set_free(&writer.voice_names);
    definitions_free(t);
    return has_pattern;
}
