// The top level of a module: its header, variables and functions.
#include "kernels/sim/ptx/parser.h"

#include "kernels/base/language.h"
#include "kernels/sim/ops/ops.h"

static bool syntax_error(const PtxParser *parser, const char *cause, GError **error) {
    return sim_refuse(error, SIM_ERROR_SYNTAX, _("Line %d of the PTX cannot be read. %s"),
                      parser->lexer.token.line, cause);
}

// Reads up to and including the closing bracket.
static bool read_parameters(PtxParser *parser, GArray *spans) {
    PtxLexer *lexer = &parser->lexer;
    if (ptx_accept(lexer, ")"))
        return true;
    do {
        PtxSpan span;
        if (!ptx_accept(lexer, ".param") ||
            !ptx_read_frame_variable(parser, parser->function->is_entry, &span))
            return false;
        g_array_append_val(spans, span);
    } while (ptx_accept(lexer, ","));
    return ptx_accept(lexer, ")");
}

static void read_tuning(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    while (ptx_at_directive(lexer)) {
        PtxToken word = ptx_take(lexer);
        uint64_t product = 1, factor;
        while (ptx_accept_count(lexer, UINT16_MAX, &factor)) {
            product *= factor;
            ptx_accept(lexer, ",");
        }
        if (ptx_token_is(word, ".pragma"))
            ptx_skip_past(lexer, ";");
        else if (ptx_token_is(word, ".maxntid") || ptx_token_is(word, ".reqntid"))
            parser->function->kernel.thread_limit = product;
        else if (ptx_token_is(word, ".reqnctapercluster") && !parser->function->lack)
            parser->function->lack = g_strdup(_("The simulator does not have clusters of blocks."));
    }
}

// A function's result comes before its name, so look ahead for that.
static PtxFunction *named_function(PtxParser *parser) {
    PtxLexer ahead = parser->lexer;
    if (ptx_accept(&ahead, "("))
        ptx_skip_past(&ahead, ")");
    const PtxSymbol *known = ptx_lookup(parser, parser->scope, ahead.token);
    if (known && known->kind == SYMBOL_FUNCTION)
        return parser->module->functions->pdata[known->value];
    if (ahead.token.kind != TOKEN_WORD)
        return NULL;
    g_autofree char *name = g_strndup(ahead.token.text, ahead.token.length);
    PtxFunction *function = ptx_function_new(parser->module, name);
    ptx_define(parser, ahead.token, SYMBOL_FUNCTION, function->index);
    return function;
}

static bool read_signature(PtxParser *parser) {
    PtxLexer *lexer = &parser->lexer;
    PtxFunction *function = parser->function;
    function->frame_bytes = function->parameter_bytes = 0;
    g_array_set_size(function->parameters, 0);
    if (ptx_accept(lexer, "(") &&
        !(ptx_accept(lexer, ".param") &&
          ptx_read_frame_variable(parser, false, &function->result) && ptx_accept(lexer, ")")))
        return false;
    ptx_take(lexer);
    if (ptx_accept(lexer, "(") && !read_parameters(parser, function->parameters))
        return false;
    read_tuning(parser);
    return true;
}

static bool read_function(PtxParser *parser, bool is_entry, GError **error) {
    if (parser->module->functions->len >= PTX_FUNCTION_LIMIT)
        return sim_refuse(error, SIM_ERROR_UNSUPPORTED, _("The PTX has more than %d functions."),
                          PTX_FUNCTION_LIMIT);
    PtxFunction *function = parser->function = named_function(parser);
    if (!function || function->defined)
        return syntax_error(parser, _("It needs the name of a new function."), error);
    function->is_entry = is_entry;
    ptx_scope_open(parser);
    if (!read_signature(parser))
        return syntax_error(parser, _("It needs a parameter."), error);
    if (!ptx_accept(&parser->lexer, ";")) {
        if (!ptx_accept(&parser->lexer, "{"))
            return syntax_error(parser, _("It needs the function's body."), error);
        if (!ptx_read_body(parser))
            return parser->size > PTX_SIZE_LIMIT
                       ? sim_refuse(error, SIM_ERROR_UNSUPPORTED,
                                    _("The PTX has more than %d instructions."), PTX_SIZE_LIMIT)
                       : syntax_error(parser, _("It needs a closing brace."), error);
        function->defined = true;
        if (is_entry)
            g_ptr_array_add(parser->module->entries, function);
    }
    g_ptr_array_set_size(parser->scopes, 1);
    parser->scope = parser->scopes->pdata[0];
    return true;
}

static void read_target(PtxToken name, SimTarget *target) {
    if (!g_str_has_prefix(name.text, "sm_"))
        return;
    char *rest;
    target->architecture = (int)MIN(g_ascii_strtoull(name.text + 3, &rest, 10), 9999);
    target->suffix = g_ascii_islower(*rest) ? *rest : '\0';
}

static bool read_item(PtxParser *parser, GError **error) {
    PtxLexer *lexer = &parser->lexer;
    parser->linked = ptx_accept(lexer, ".visible") || ptx_accept(lexer, ".extern") ||
                     ptx_accept(lexer, ".weak") || ptx_accept(lexer, ".common");
    if (!ptx_at_directive(lexer))
        return syntax_error(parser, _("It needs a directive."), error);
    PtxToken word = ptx_take(lexer);
    if (ptx_token_is(word, ".entry") || ptx_token_is(word, ".func"))
        return read_function(parser, ptx_token_is(word, ".entry"), error);
    if (ptx_token_is(word, ".address_size"))
        return ptx_accept(lexer, "64") ||
               syntax_error(parser, _("It needs 64-bit addresses."), error);
    if (ptx_token_is(word, ".target") || ptx_token_is(word, ".file")) {
        if (ptx_token_is(word, ".target"))
            read_target(lexer->token, &parser->module->target);
        ptx_skip_line(lexer, word.line);
        return true;
    }
    // A variable that cannot be read stays undefined, which refuses only the kernels that use it.
    if (ptx_token_is(word, ".global"))
        ptx_read_variable(parser, SPACE_GLOBAL);
    else if (ptx_token_is(word, ".const"))
        ptx_read_variable(parser, SPACE_CONSTANT);
    else if (ptx_token_is(word, ".shared"))
        ptx_read_variable(parser, SPACE_SHARED);
    ptx_skip_past(lexer, ptx_token_is(word, ".section") ? "}" : ";");
    return true;
}

static bool read_module(PtxParser *parser, GError **error) {
    PtxLexer *lexer = &parser->lexer;
    if (!ptx_accept(lexer, ".version") || !ptx_accept_number(lexer, &(PtxNumber){0}))
        return syntax_error(parser, _("It needs .version and a number."), error);
    while (lexer->token.kind != TOKEN_END)
        if (!read_item(parser, error))
            return false;
    for (guint e = 0; e < parser->module->entries->len; e++)
        ptx_describe_kernel(parser->module->entries->pdata[e]);
    ptx_check_module(parser->module);
    return true;
}

SimModule *sim_module_parse_files(const char *ptx, SimOwnFile *is_own, void *context,
                                  GError **error) {
    if (strlen(ptx) > SIM_PTX_LIMIT) {
        sim_refuse(error, SIM_ERROR_UNSUPPORTED, _("The PTX is larger than the limit of %zu MiB."),
                   SIM_PTX_LIMIT >> 20);
        return NULL;
    }
    g_autoptr(SimModule) module = ptx_module_new(ptx);
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(ptx_scope_free);
    g_autoptr(GString) name = g_string_new(NULL);
    PtxParser parser = {
        .lexer = ptx_lexer_start(ptx), .module = module, .scopes = scopes, .name = name};
    ptx_read_files(&parser, ptx, is_own, context);
    ptx_scope_open(&parser);
    return read_module(&parser, error) ? g_steal_pointer(&module) : NULL;
}

SimModule *sim_module_parse(const char *ptx, GError **error) {
    return sim_module_parse_files(ptx, NULL, NULL, error);
}
