// Expressions with their names resolved, and the one evaluator that runs them: while a piece loads
// (to fold constants) and while a net fires (guards, colours, durations).
#pragma once
#include "engine/value/store.h"

typedef enum {
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_MOD,
    OP_NEGATE,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_NOT,
    OP_INDEX, // an item of a tuple; the index wraps round
} Operator;

typedef enum {
    EXPR_CONSTANT,
    EXPR_SLOT, // a variable of the transition, or a parameter of the enclosing function
    EXPR_TUPLE,
    EXPR_OPERATOR,
    EXPR_AND, // AND, OR and IF evaluate only the operands that they need
    EXPR_OR,
    EXPR_IF,   // condition, then, else
    EXPR_CALL, // of a built-in function; with `has_subject`, the first operand stood before the dot
    EXPR_APPLY,     // of a user's function; the operands become its slots
    EXPR_TRANSFORM, // the second operand, a transform, applied to the first
    EXPR_LAMBDA,    // a stand-in and a body that uses it, as a transform
                    // The rest are for functional languages; see functional.h.
    EXPR_PRIMITIVE,
    EXPR_CONS,    // a list, from its first item and the rest
    EXPR_BOTH,    // only as a pattern
    EXPR_CASE,    // a subject, then a pattern and a body for each case
    EXPR_CLOSURE, // one of a group of bodies, whose slots are the outer ones, the group, an
                  // argument
} ExprKind;

typedef struct Expr Expr;
typedef struct Function Function;
typedef struct Primitive Primitive;

typedef struct {
    const Expr *body; // may apply this same function
} UserFunction;

struct Expr {
    ExprKind kind;
    bool has_subject;
    bool is_multiset; // on an arc of a typed net: it gives a list with an item for each token
    uint8_t shape;    // of an EXPR_TUPLE; see shapes.h
    SourceSpan at;
    uint32_t operand_count;
    const Expr *operands;
    // For a guard or an arc of a typed net: its inscription as written, if known. Where one
    // inscription became several arcs, all but the first have "".
    const char *wording;
    union {
        Value constant;
        uint32_t slot;
        Operator op;
        const Function *function;
        const UserFunction *user_function;
        const Primitive *primitive;
        struct {
            uint16_t outer;  // slots that a case or closure sees
            uint16_t added;  // by a case's patterns
            uint16_t member; // of a closure's group
        } scope;
    };
};

// A function that calls itself meets one of these long before the stack or the listener notices.
enum { EVAL_DEPTH_MAX = 2000, EVAL_STEPS_MAX = 4000000 };

typedef struct {
    Store *store;   // receives the objects that are made
    Budget *budget; // one step for each node; receives the failure
    unsigned depth;
    int64_t now; // for a net that reads its clock
} Evaluator;

bool expr_eval(Evaluator *evaluator, const Expr *expr, const Value *slots, Value *result);
// As expr_eval, failing unless the result is true or false.
bool expr_test(Evaluator *evaluator, const Expr *expr, const Value *slots, bool *result);

typedef enum { MATCH_NO, MATCH_YES, MATCH_LATER, MATCH_FAILED } Match;

// Matches a colour against an arc's expression: an UNBOUND slot takes the colour, a tuple is taken
// apart, anything else is evaluated and compared. LATER means that this needs a slot which is
// still unbound. Slots may have been bound even when the answer is NO.
Match expr_match(Evaluator *evaluator, const Expr *expr, Value colour, Value *slots);

bool expr_needs_unbound(const Expr *expr, const Value *slots);
bool expr_mentions_slot(const Expr *expr, uint32_t slot);
