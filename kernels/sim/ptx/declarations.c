// Variables, parameters and registers.
#include "kernels/sim/ptx/parser.h"

enum { DYNAMIC_ALIGNMENT = 16 };

typedef struct {
    PtxToken name;
    PtxType type;
    size_t size, alignment;
    bool managed, pointer;
    bool array, unsized; // name[4], and name[]
} PtxDeclaration;

static bool read_is_managed(PtxLexer *lexer) {
    bool managed = ptx_accept(lexer, "(") && ptx_accept(lexer, ".managed");
    ptx_skip_past(lexer, ")");
    return managed;
}

static bool read_attributes(PtxLexer *lexer, PtxDeclaration *declaration) {
    uint64_t elements = 1, alignment = 0;
    while (ptx_at_directive(lexer)) {
        PtxToken word = ptx_take(lexer);
        PtxType type = ptx_type_find(word.text + 1, word.length - 1);
        if (type.kind)
            declaration->type = type;
        else if (ptx_token_is(word, ".v2") || ptx_token_is(word, ".v4"))
            elements = word.text[2] - '0';
        else if (ptx_token_is(word, ".ptr"))
            declaration->pointer = true;
        else if (ptx_token_is(word, ".attribute"))
            declaration->managed |= read_is_managed(lexer);
        else if (ptx_token_is(word, ".align") && !ptx_accept_count(lexer, 1 << 16, &alignment))
            return false;
    }
    declaration->size = elements * sim_type_bytes(declaration->type);
    declaration->alignment = MAX(MAX(alignment, declaration->size), 1);
    return declaration->type.kind != TYPE_NONE;
}

static bool read_declaration(PtxLexer *lexer, PtxDeclaration *declaration) {
    *declaration = (PtxDeclaration){0};
    if (!read_attributes(lexer, declaration) || lexer->token.kind != TOKEN_WORD)
        return false;
    declaration->name = ptx_take(lexer);
    while (ptx_accept(lexer, "[")) {
        uint64_t count = 0;
        declaration->array = true;
        declaration->unsized = ptx_token_is(lexer->token, "]");
        if (!declaration->unsized && !ptx_accept_count(lexer, SIM_MEMORY_LIMIT, &count))
            return false;
        declaration->size *= count;
        if (!ptx_accept(lexer, "]") || declaration->size > SIM_MEMORY_LIMIT)
            return false;
    }
    return true;
}

// name, generic(name), or either with +offset.
static bool read_address(PtxParser *parser, PtxVariable *variable, uint64_t *bits) {
    PtxLexer *lexer = &parser->lexer;
    bool generic = ptx_accept(lexer, "generic") && ptx_accept(lexer, "(");
    const PtxSymbol *symbol = ptx_lookup(parser, parser->scope, lexer->token);
    if (!symbol)
        return false;
    ptx_take(lexer);
    PtxNumber addend = {0};
    if ((generic && !ptx_accept(lexer, ")")) ||
        (ptx_accept(lexer, "+") && !ptx_accept_number(lexer, &addend)))
        return false;
    if (symbol->kind == SYMBOL_FUNCTION) {
        ((PtxFunction *)parser->module->functions->pdata[symbol->value])->address_taken = true;
        *bits = REGION_START(REGION_FUNCTIONS) + symbol->value;
        return true;
    }
    PtxRelocation relocation = {variable->initial->len, (int)symbol->value, (int64_t)addend.bits};
    if (symbol->kind == SYMBOL_VARIABLE)
        g_array_append_val(variable->relocations, relocation);
    return symbol->kind == SYMBOL_VARIABLE;
}

// In a packed struct, an address comes a byte at a time: 0xFF(name), 0xFF00(name) and so on.
static bool read_address_byte(PtxParser *parser, PtxVariable *variable, uint64_t mask,
                              uint64_t *bits) {
    guint relocations = variable->relocations->len;
    if (!mask || !read_address(parser, variable, bits))
        return false;
    *bits >>= __builtin_ctzll(mask);
    if (mask != UINT8_MAX) // The first byte's relocation fills them all.
        g_array_set_size(variable->relocations, relocations);
    return ptx_accept(&parser->lexer, ")");
}

static bool read_initialiser(PtxParser *parser, PtxVariable *variable, PtxType type) {
    PtxLexer *lexer = &parser->lexer;
    int size = sim_type_bytes(type);
    while (!ptx_token_is(lexer->token, ";")) {
        if (ptx_accept(lexer, "{") || ptx_accept(lexer, "}") || ptx_accept(lexer, ","))
            continue;
        PtxNumber number;
        uint64_t bits = 0;
        if (!ptx_accept_number(lexer, &number)) {
            if (size != sizeof bits || !read_address(parser, variable, &bits))
                return false;
        } else if (!ptx_accept(lexer, "(")) {
            bits = ptx_number_as(number, type);
        } else if (!read_address_byte(parser, variable, number.bits, &bits)) {
            return false;
        }
        g_byte_array_append(variable->initial, (const guint8 *)&bits, size);
    }
    return true;
}

bool ptx_read_variable(PtxParser *parser, PtxSpace space) {
    PtxDeclaration declaration;
    if (!read_declaration(&parser->lexer, &declaration))
        return false;
    g_autofree char *name = g_strndup(declaration.name.text, declaration.name.length);
    PtxVariable *variable = ptx_variable_new(parser->module, name, space);
    variable->public.managed = declaration.managed;
    variable->dynamic = declaration.unsized && space == SPACE_SHARED;
    variable->alignment = MAX(declaration.alignment, variable->dynamic ? DYNAMIC_ALIGNMENT : 1);
    variable->rank = variable->dynamic            ? RANK_DYNAMIC
                     : !parser->scope->outer      ? (parser->linked ? RANK_LINKED : RANK_IN_MODULE)
                     : parser->function->is_entry ? RANK_IN_KERNEL
                                                  : RANK_IN_FUNCTION;
    ptx_define(parser, declaration.name, SYMBOL_VARIABLE, variable->index);
    bool whole = !ptx_accept(&parser->lexer, "=") ||
                 (space != SPACE_SHARED && read_initialiser(parser, variable, declaration.type));
    variable->public.size = MAX(declaration.size, variable->initial->len);
    if (!whole) { // so that only the kernels that use it are refused
        g_hash_table_remove(parser->scope->symbols, name);
        g_array_set_size(variable->relocations, 0);
    }
    return whole;
}

bool ptx_read_registers(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    PtxDeclaration declaration = {0};
    if (!read_attributes(lexer, &declaration))
        return false;
    do {
        if (lexer->token.kind != TOKEN_WORD)
            return false;
        PtxToken name = ptx_take(lexer);
        uint64_t count;
        if (!ptx_accept(lexer, "<"))
            ptx_define(parser, name, SYMBOL_REGISTER, ptx_new_row(parser));
        else if (ptx_accept_count(lexer, UINT32_MAX, &count) && ptx_accept(lexer, ">"))
            ptx_define(parser, name, SYMBOL_REGISTERS, count);
        else
            return false;
    } while (ptx_accept(lexer, ","));
    return true;
}

bool ptx_read_frame_variable(PtxParser *parser, bool argument, PtxSpan *span) {
    PtxDeclaration declaration;
    if (!read_declaration(&parser->lexer, &declaration))
        return false;
    int *used = argument ? &parser->function->parameter_bytes : &parser->function->frame_bytes;
    size_t alignment = declaration.alignment;
    size_t offset = (*used + alignment - 1) / alignment * alignment;
    if (offset + declaration.size > PTX_FRAME_LIMIT)
        return false;
    *span = (PtxSpan){(int)offset, (int)declaration.size,
                      declaration.pointer                   ? SIM_POINTER
                      : declaration.array                   ? SIM_STRUCT
                      : declaration.type.kind == TYPE_FLOAT ? SIM_REAL
                                                            : SIM_INTEGER};
    *used = span->offset + span->size;
    ptx_define(parser, declaration.name, argument ? SYMBOL_ARGUMENT : SYMBOL_FRAME, offset)->size =
        span->size;
    return true;
}
