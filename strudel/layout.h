// Sets a translation out in lines. Until then it is text with marks in it, so that a comment or a
// remark goes wherever its text does, and is lost with text that is thrown away.
#pragma once
#include "engine/base/text.h"
#include "strudel/js/tree.h"

// A mark is "\1", its kind, a number and "\2".
typedef enum {
    MARK_GAP = 'g',      // the line breaks and comments before this token
    MARK_COMMENTS = 'c', // just those comments, for a token that is left out
    MARK_REMARK = 'r',
    MARK_OPEN = '(', // the text up to MARK_CLOSE came from the part of the song with this number
    MARK_CLOSE = ')',
} MarkKind;

const char *mark_text(Arena *arena, MarkKind kind, uint32_t number);
const char *without_marks(Arena *arena, const char *marked);
// MARK_COMMENTS for each of these tokens whose comments are not yet in the text.
const char *marks_for_stray_comments(Arena *arena, const JsProgram *program, const char *marked,
                                     uint32_t first, uint32_t last);

// Something that the piece says of the song, in a comment.
typedef struct {
    const char *message;
    SourceSpan quoted; // of the song, to be kept under the message
    SourceSpan fault;  // where it could not be translated, or NOWHERE
} SongRemark;

typedef struct {
    uint32_t offset; // in the piece
    uint32_t part;   // NO_PART where the innermost one ends
} PartEdge;
#define NO_PART UINT32_MAX

// The caller frees all three.
typedef struct {
    Text text;
    VEC(PartEdge) edges;
    Indices remarks; // that it makes, each once
} LaidOut;

LaidOut lay_out(const JsProgram *program, const SongRemark *remarks, const char *marked);
void laid_out_free(LaidOut *piece);
// The innermost or outermost part of the song that this byte came from, or NO_PART.
uint32_t laid_out_part_at(const LaidOut *piece, uint32_t offset, bool outermost);
