// What the parts of the PTX reader share.
#pragma once

#include "kernels/sim/ptx/lexer.h"
#include "kernels/sim/ptx/module.h"

typedef enum {
    SYMBOL_REGISTER,  // value: its row
    SYMBOL_REGISTERS, // %r<value>, whose members get rows when first used
    SYMBOL_VARIABLE,  // value: its index
    SYMBOL_FRAME,     // value: its offset in the function's local memory
    SYMBOL_ARGUMENT,  // value: its offset among the launch's arguments
    SYMBOL_FUNCTION,  // value: its index
    SYMBOL_LABEL,     // value: the instruction after it
    SYMBOL_TARGETS,   // `labels` has a jump table
} SymbolKind;

typedef struct {
    SymbolKind kind;
    uint64_t value;
    int size;
    GArray *labels; // of PtxToken
} PtxSymbol;

typedef struct PtxScope {
    struct PtxScope *outer;
    GHashTable *symbols;
    int depth;
} PtxScope;

typedef struct {
    int instruction;
    PtxToken label;
    PtxScope *scope;
} PtxJump;

typedef struct {
    PtxLexer lexer;
    SimModule *module;
    PtxScope *scope;
    GPtrArray *scopes; // owns them all; the first is the module's
    GString *name;     // scratch, for looking tokens up
    int user_file;     // the one in which the first kernel starts
    bool linked;       // the item being read is .visible or .weak
    int size;          // instructions and scopes so far
    // The function being read.
    PtxFunction *function;
    GArray *jumps;
    GHashTable *fixed_rows; // PtxSlot → the row that has it
    GHashTable *inlined;    // a place in another file → the Blame of what led there
    Blame blame;
    Placing placing;
    uint32_t carry_row;
} PtxParser;

// symbols.c
void ptx_scope_open(PtxParser *parser);
void ptx_scope_free(void *scope);
PtxSymbol *ptx_define(PtxParser *parser, PtxToken name, SymbolKind kind, uint64_t value);
PtxSymbol *ptx_lookup(PtxParser *parser, PtxScope *scope, PtxToken name);
uint32_t ptx_new_row(PtxParser *parser);
uint32_t ptx_fixed_row(PtxParser *parser, SlotKind kind, uint64_t value);
GHashTable *ptx_fixed_rows_new(void);
// NO_ROW if the name is not a special register that the simulator has.
uint32_t ptx_special_row(PtxParser *parser, PtxToken name);

// declarations.c: each starts after the directive that names the space.
bool ptx_read_variable(PtxParser *parser, PtxSpace space);
bool ptx_read_registers(PtxParser *parser);
// Gives a parameter or a local array its place.
bool ptx_read_frame_variable(PtxParser *parser, bool argument, PtxSpan *span);

// source.c
void ptx_read_files(PtxParser *parser, const char *text, SimOwnFile *is_own, void *context);
// Reads from after a .loc.
void ptx_read_location(PtxParser *parser, int ptx_line);
void ptx_place_lifted_loads(Instruction *code, int count);

// validity.c: notes an instruction that the module's target does not have.
void ptx_check_instruction(PtxParser *parser, PtxToken opcode, PtxToken mnemonic);

// body.c: reads from after the opening brace. False if the text ends first.
bool ptx_read_body(PtxParser *parser);

// statement.c: reads and decodes one instruction, leaving its semicolon.
bool ptx_read_instruction(PtxParser *parser, PtxToken *culprit);
