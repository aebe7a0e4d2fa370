// What the language server makes of a text. The first two bytes say where the cursor is.
#include "fuzz/fuzz.h"
#include "views/editor/answers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static json_t *(*const answers[])(const EditorQuery *) = {
        answer_hover,   answer_completion,     answer_definition, answer_references,
        answer_symbols, answer_prepare_rename, answer_rename,     answer_semantic_tokens};
    if (size < 2)
        return 0;
    Text text = fuzz_text(bytes + 2, size - 2);
    json_t *parameters =
        json_pack("{so ss s{si si}}", "text", json_of_text(text_string(&text)), "newName", "other",
                  "position", "line", bytes[0] % 16, "character", bytes[1] % 64);
    EditorQuery query = {parameters, .document = document_new("untitled:input")};
    document_change(query.document, parameters);
    buffer_offset(&query.document->buffer, json_object_get(parameters, "position"), &query.offset);
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        query.refusal = &(Failure){0};
        json_decref(answers[i](&query));
    }
    document_free(query.document);
    json_decref(parameters);
    VEC_FREE(text);
    return 0;
}
