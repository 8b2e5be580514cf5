// What the two halves of the parser share: syntax.c reads operators, and names.c reads words.
// Each parse_ function appends its subtree, root last, and gives the bytes that it covers.
#pragma once

#include "kernels/base/language.h"
#include "kernels/float/expression/syntax.h"

typedef struct {
    const char *text;
    int at, depth;
    int argument_lists; // how many are open: inside one, a comma is never part of a number
    const Scope *scope;
    SyntaxTree *tree;
    Dialect leaning;   // what is assumed if nothing else settles the dialect
    bool python_power; // whether ** was used
    int chain;         // where a comparison follows another, or 0
    GError **error;
} Parser;

typedef struct {
    int node, start, end;
} ParsedOperand;

int word_length(const char *text);
bool starts_number(const char *text);

// These first skip any spaces.
const char *parser_peek(Parser *parser);
bool parser_accept(Parser *parser, const char *symbol);
// `expected` is the clause for text_unexpected.
bool parser_expect(Parser *parser, const char *symbol, const char *expected);
bool parser_close(Parser *parser);

const Variable *parser_find_variable(const Parser *parser, int start, int length);
// The text at `at` belongs to this dialect. Fails if an earlier part belongs to another.
bool parser_note(Parser *parser, Dialect dialect, int at);
// The same for a spelling that C and Python share.
bool parser_lean(Parser *parser, Dialect dialect, int at);
// The node runs from `start` to where the parser is. It takes over node.text.
bool parser_add(Parser *parser, Syntax node, const ParsedOperand *children, int start,
                ParsedOperand *operand);

bool parse_expression(Parser *parser, ParsedOperand *operand);
bool parse_factor(Parser *parser, ParsedOperand *operand);
// A variable, a constant or a call.
bool parse_name(Parser *parser, ParsedOperand *operand);
// Any calls such as .half() that follow the operand.
bool parse_methods(Parser *parser, ParsedOperand *operand);
// Whether the bracket that comes next holds a type, as in (float)x.
bool starts_cast(Parser *parser);
bool parse_cast(Parser *parser, ParsedOperand *operand);
