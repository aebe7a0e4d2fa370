// What an editor is told about a document, in the Language Server Protocol's JSON. The server in
// app/lsp reads the requests and sends these answers.
#pragma once
#include "views/editor/document.h"
#include "views/editor/json_values.h"

typedef struct {
    const json_t *parameters; // the request's own
    Document *document;
    uint32_t offset;     // of its position, if it has one
    bool shows_markdown; // the editor does
    Failure *refusal;    // set in place of an answer
} EditorQuery;

// Each returns the request's result, which the caller owns, or NULL for JSON's null.

// navigation.c
json_t *answer_definition(const EditorQuery *query);
json_t *answer_references(const EditorQuery *query);
json_t *answer_symbols(const EditorQuery *query);
json_t *answer_semantic_tokens(const EditorQuery *query);
json_t *semantic_token_legend(void);
// hover.c
json_t *answer_hover(const EditorQuery *query);
// completion.c
json_t *answer_completion(const EditorQuery *query);
// rename.c
json_t *answer_prepare_rename(const EditorQuery *query);
json_t *answer_rename(const EditorQuery *query);
