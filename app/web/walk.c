#include "app/web/walk.h"

#include "live/used_files_json.h"
#include "views/live/witness_steps.h"

// A search is sized for about a second. The server drops a page that it keeps waiting much longer.
enum { SEARCH_SECONDS_MAX = 18 };

json_t *walk_answer(json_t *question) {
    Source source = {.name = "the piece"};
    const char *text, *net, *asked, *definition;
    size_t length;
    json_t *given, *files;
    Text walk = {0}, messages = {0};
    if (json_unpack(question, "[s%osso]", &text, &length, &given, &net, &asked, &files) != 0)
        return json_array();
    text_append(&source.text, text, length);
    for (size_t i = 0; (definition = json_string_value(json_array_get(given, i))); i++)
        strings_add(&source.definitions, definition);
    bool found = (json_is_null(files) || used_files_from_json(&source.used, files)) &&
                 source_compile(&source, NULL, &messages) &&
                 write_witness_steps(&walk, source.piece, net, asked);
    json_t *answer = json_pack("[s*]", found ? walk.items : NULL);
    source_close(&source);
    VEC_FREE(walk);
    VEC_FREE(messages);
    return answer;
}

bool walk_ask(Text *out, const Source *source, const char *net, const char *question,
              const atomic_bool *cancel) {
    Subprocess subprocess = {
        .name = WALK_SUBPROCESS, .seconds = SEARCH_SECONDS_MAX, .cancel = cancel};
    json_t *definitions = json_array();
    VEC_EACH (definition, source->definitions)
        json_array_append_new(definitions, json_string(*definition));
    json_t *answer = subprocess_ask(
        &subprocess, json_pack("[s%osso?]", text_string(&source->text), source->text.count,
                               definitions, net, question, used_files_to_json(&source->used)));
    subprocess_end(&subprocess);
    const char *walk = json_string_value(json_array_get(answer, 0));
    bool found = walk;
    if (answer)
        text_add(out, found ? walk : "the piece has no such net or check\n");
    else
        text_format(out, "the search failed: %s\n", subprocess.failure.message);
    json_decref(answer);
    return found;
}
