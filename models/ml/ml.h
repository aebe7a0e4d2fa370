// The names that a CPN Tools model declares, and the passes that turn its ML into expressions:
// parsing (syntax.h), checking types, and lowering. A declaration that we cannot read spoils only
// its own names, since models are full of code for monitors and reports that the net never runs.
#pragma once
#include "engine/base/key_set.h"
#include "models/ml/syntax.h"
#include "models/ml/types.h"
#include "models/typed_net.h"

typedef enum {
    SYMBOL_CONSTANT,    // a `val` or `fun` outside any expression
    SYMBOL_LOCAL,       // lives in a slot
    SYMBOL_VARIABLE,    // of transitions
    SYMBOL_CONSTRUCTOR, // matches in a pattern; `value` is the whole colour, or its variant with
                        // nothing inside
    SYMBOL_OPERATION,   // `operation` with its operands, which ML passes as a tuple
    SYMBOL_TYPE,        // perhaps a colour set
} SymbolKind;

typedef struct MlSymbol MlSymbol;
struct MlSymbol {
    SymbolKind kind;
    const char *name;
    Type *type;
    Value value;
    Expr operation;
    uint32_t slot;
    const ColourSet *set; // for an operation, one whose members it needs
    bool is_timed;
    bool reads_clock;
    const Failure *spoilt; // why it cannot be used
    MlSymbol *earlier;
};

typedef struct {
    ModelLoader *loader;
    Types types;
    Type *integer, *string, *character, *boolean, *unit;
    MlSymbol *symbols;         // latest first
    const MlSymbol *indexed;   // this and all earlier ones are in `names`
    KeySet names[2];           // of values, and of types
    VEC(MlSymbol *) latest[2]; // for each of those
    Failure failure;           // of the declaration or inscription in hand
    bool reads_clock;          // whatever has been checked since this was cleared
    Variables *variables;      // of the transition in hand; NULL where there may be none
    uint32_t slot_count;       // in scope, while lowering
} Ml;

// Declares the standard library.
void ml_start(Ml *ml, ModelLoader *loader);
void ml_free(Ml *ml);

// Starts on a new declaration or inscription, outside any other, clearing the failure. The text is
// the element's own.
MlParser ml_open(Ml *ml, const Xml *element);
MlParser ml_open_text(Ml *ml, const char *text, SourceSpan at);

MlSymbol *ml_declare(Ml *ml, SymbolKind kind, const char *name, Type *type);
MlSymbol *ml_declare_operation(Ml *ml, const char *name, Type *type, Expr operation);
// Using the name will repeat the present failure.
void ml_spoil(Ml *ml, SymbolKind kind, const char *name);
// NULL, with no failure, if there is none. Types have names of their own.
MlSymbol *ml_find(const Ml *ml, const char *name, bool is_type);
// NULL, with a failure, if there is none or it is spoilt.
MlSymbol *ml_use(Ml *ml, const char *name, bool is_type, SourceSpan at);

const MlSymbol *ml_use_colour_set(Ml *ml, const char *name, SourceSpan at);

// Reads `val` and `fun` declarations to the end of the text, and works out their values.
void ml_read_declarations(Ml *ml, MlParser *parser);
// Reads `colset …` or `var …`.
void ml_read_colour_set(Ml *ml, MlParser *parser);
void ml_read_variables(Ml *ml, MlParser *parser);
// Declares `C.all` and its like for a colour set `C`.
void ml_declare_set_functions(Ml *ml, const MlSymbol *set);

// Checking. None of these does anything useful after a failure.
Type *ml_type_of(Ml *ml, MlNode *expression);
void ml_check(Ml *ml, MlNode *expression, Type *wanted);
void ml_require(Ml *ml, SourceSpan at, Type *found, Type *wanted);
void ml_check_declaration(Ml *ml, MlNode *declaration);
Type *ml_written_type(Ml *ml, const MlNode *node);

// Lowering what has been checked without a failure.
Expr ml_lower(Ml *ml, const MlNode *node);
// `slot_count` slots are in scope, and the pattern's names take the next ones.
Expr ml_lower_pattern(Ml *ml, const MlNode *pattern);
// One of the NODE_FUNS as a value.
Expr ml_lower_function(Ml *ml, const MlNode *functions, size_t member);

// Checks, lowers and evaluates an expression that has no variables.
bool ml_evaluate(Ml *ml, MlNode *expression, Type *wanted, Value *value);

// A tuple of a record type's labels.
Value ml_labels(Ml *ml, const Type *record);
