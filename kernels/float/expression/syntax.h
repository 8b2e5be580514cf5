// An expression as it was written, before anything is worked out. The grammar is one for every
// dialect, because the dialect is known only when the whole text has been read.
#pragma once

#include "kernels/float/expression.h"

typedef enum {
    SYNTAX_NUMBER,
    SYNTAX_CONSTANT, // FLT_MAX, np.pi
    SYNTAX_VARIABLE,
    SYNTAX_PLUS,
    SYNTAX_OPERATION,
    SYNTAX_WHOLE, // % // << >>
    SYNTAX_COMPARISON,
    SYNTAX_CAST,
} SyntaxKind;

// How an operation or a cast was spelt, which says how its operands are converted.
typedef enum {
    CALL_OPERATOR, // a + b, (float)x
    CALL_BARE,     // exp(x), float(x)
    CALL_SINGLE,   // expf(x)
    CALL_STD,      // std::exp(x)
    CALL_MATH,     // math.exp(x)
    CALL_LIBRARY,  // np.exp(x), torch.tensor(x)
    CALL_METHOD,   // x.exp(), x.half()
} CallSpelling;

enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8 };

typedef struct {
    SyntaxKind kind;
    int start, end; // its bytes, without brackets around the whole
    int child_count, children[3];
    CallSpelling call;
    const char *symbol; // the operator or the function's name, as it is shown
    Operation operation;
    unsigned orders; // for which a comparison is true
    char *text;      // a number's or a constant's value
    const Variable *variable;
    // A constant's type, or a cast's. A cast without one keeps the kind of value, and gives it the
    // tier alone: np.array(x), x.item().
    ValueType type;
    bool has_type;
} Syntax;

typedef struct {
    GArray *nodes; // of Syntax; the root is last
    Dialect dialect;
} SyntaxTree;

// The tree starts zeroed. Clear it either way.
bool syntax_read(SyntaxTree *tree, const char *text, const Scope *scope, GError **error);
void syntax_clear(SyntaxTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SyntaxTree, syntax_clear)
