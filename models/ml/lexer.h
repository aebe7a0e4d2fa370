// The words of CPN ML, which is Standard ML with a few more operators.
#pragma once
#include "engine/base/arena.h"
#include "engine/base/failure.h"

typedef enum {
    ML_END,
    ML_WORD, // a name, perhaps with dots; a run of symbols; or a punctuation mark
    ML_INTEGER,
    ML_STRING,
    ML_CHARACTER,
    ML_TYPE_VARIABLE,
    ML_MISTAKE, // its text says what is wrong
} MlTokenKind;

typedef struct {
    MlTokenKind kind;
    const char *text; // a string's is without its quotes and escapes
    int64_t number;
    SourceSpan at;
} MlToken;

// The tokens, in the arena, ending with ML_END. `offsets` says where each byte, and the end, stood
// in the file; without it, every token is at `elsewhere`.
const MlToken *ml_tokens(const char *text, const uint32_t *offsets, SourceSpan elsewhere,
                         Arena *arena);

bool ml_is_word(const MlToken *token, const char *word);
// `words` are separated by spaces.
bool ml_is_among(const char *word, const char *words);
// Whether it is a word that starts with a letter, and is not reserved.
bool ml_is_name(const MlToken *token);
