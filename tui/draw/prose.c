#include "tui/draw/prose.h"

#include "tui/draw/markdown.h"
#include "tui/draw/output.h"
#include "tui/draw/prose_table.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 8 };

// A list or a quotation.
typedef struct {
    int indent; // of what is inside it
    bool ordered;
    unsigned number;
} Container;

// Gathers one block of text at a time, then draws it or adds it to `plain`.
typedef struct {
    Pane pane;
    GString *plain;
    Style base;
    int rows;
    bool gap; // a blank line is due before the next block
    GString *text;
    GArray *styles;
    char marker[16];
    int bold, italic, code, link, heading, quoted;
    size_t link_start;
    Container containers[DEEPEST + 1];
    int depth;
    ProseTable *table; // while inside one
} Prose;

static Container *container(Prose *prose) {
    return &prose->containers[MIN(prose->depth, DEEPEST)];
}

static Style current_style(const Prose *prose) {
    Style style = prose->base;
    if (prose->code || prose->heading)
        style = (style & ~STYLE_ROLE_MASK) | (prose->code ? STYLE_CODE : STYLE_ACCENT);
    return style | (prose->bold || prose->heading ? STYLE_BOLD : 0) |
           (prose->italic || prose->quoted ? STYLE_ITALIC : 0) |
           (prose->link ? STYLE_UNDERLINE : 0);
}

static void style_new_text(Prose *prose, Style style) {
    guint styled = prose->styles->len;
    g_array_set_size(prose->styles, (guint)prose->text->len);
    for (guint i = styled; i < prose->styles->len; i++)
        g_array_index(prose->styles, Style, i) = style;
}

static const Style *styles_of(const Prose *prose) {
    return (const Style *)(void *)prose->styles->data;
}

// Leaves any gap that is due, and returns the indent.
static int start_drawing(Prose *prose) {
    prose->rows += prose->gap && prose->rows > 0;
    return MIN(container(prose)->indent, prose->pane.width / 2);
}

static void forget_text(Prose *prose) {
    g_string_truncate(prose->text, 0);
    g_array_set_size(prose->styles, 0);
}

static void draw_block(Prose *prose) {
    int indent = start_drawing(prose);
    pane_put(prose->pane, MAX(indent - text_width(prose->marker), 0), prose->rows, STYLE_DIM,
             prose->marker);
    int rows = wrap_draw(prose->pane, indent, prose->rows, prose->text->str, styles_of(prose));
    prose->rows += MAX(rows, 1);
}

static void end_block(Prose *prose) {
    if (prose->text->len == 0)
        return;
    if (prose->plain)
        g_string_append_printf(prose->plain, "%s%s%s", prose->marker, prose->text->str,
                               g_str_has_suffix(prose->text->str, "\n") ? "" : "\n");
    else
        draw_block(prose);
    forget_text(prose);
    prose->marker[0] = '\0';
    prose->gap = false;
}

static void open_container(Prose *prose, Container opened) {
    opened.indent += container(prose)->indent;
    prose->depth++;
    *container(prose) = opened;
}

static void enter_block(Prose *prose, MD_BLOCKTYPE type, const void *detail) {
    end_block(prose);
    if (type == MD_BLOCK_TABLE)
        prose->table = prose_table_new();
    if (type == MD_BLOCK_OL) {
        unsigned start = ((const MD_BLOCK_OL_DETAIL *)detail)->start;
        open_container(prose, (Container){snprintf(NULL, 0, "%u. ", start), true, start});
    } else if (type == MD_BLOCK_UL || type == MD_BLOCK_QUOTE || type == MD_BLOCK_CODE) {
        open_container(prose, (Container){.indent = 2});
    } else if (type == MD_BLOCK_LI && container(prose)->ordered) {
        g_snprintf(prose->marker, sizeof prose->marker, "%u. ", container(prose)->number++);
    } else if (type == MD_BLOCK_LI) {
        g_strlcpy(prose->marker, prose->plain ? "- " : "• ", sizeof prose->marker);
    }
    // A list sits right under the sentence that leads into it, for rows are scarce.
    if (type == MD_BLOCK_OL || type == MD_BLOCK_UL)
        prose->gap = false;
    prose->heading += type == MD_BLOCK_H;
    prose->code += type == MD_BLOCK_CODE;
    prose->quoted += type == MD_BLOCK_QUOTE;
}

static void end_table(Prose *prose) {
    if (prose->plain) {
        prose_table_tell(prose->table, prose->plain);
    } else {
        int indent = start_drawing(prose);
        prose->rows += prose_table_draw(prose->table, prose->pane, indent, prose->rows);
    }
    g_clear_pointer(&prose->table, prose_table_free);
}

static void leave_block(Prose *prose, MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_TABLE)
        end_table(prose);
    // A bare number such as "1000." reads as an empty list item, and must not vanish.
    if (type == MD_BLOCK_LI && prose->marker[0] && prose->text->len == 0) {
        g_string_append_c(prose->text, ' ');
        style_new_text(prose, prose->base);
    }
    end_block(prose);
    prose->depth -= type == MD_BLOCK_OL || type == MD_BLOCK_UL || type == MD_BLOCK_QUOTE ||
                    type == MD_BLOCK_CODE;
    prose->heading -= type == MD_BLOCK_H;
    prose->code -= type == MD_BLOCK_CODE;
    prose->quoted -= type == MD_BLOCK_QUOTE;
    prose->gap = prose->depth == 0 && type != MD_BLOCK_H;
}

static void end_cell(Prose *prose, bool heading, MD_ALIGN align) {
    static const Align aligns[] = {
        [MD_ALIGN_CENTER] = ALIGN_CENTRE, [MD_ALIGN_RIGHT] = ALIGN_RIGHT};
    prose_table_add(prose->table, heading, aligns[align], prose->text->str, styles_of(prose));
    forget_text(prose);
}

static void add_block(void *context, MD_BLOCKTYPE type, const void *detail, bool entering) {
    Prose *prose = context;
    if (type == MD_BLOCK_TH)
        prose->bold += entering ? 1 : -1;
    if (!entering && (type == MD_BLOCK_TH || type == MD_BLOCK_TD))
        end_cell(prose, type == MD_BLOCK_TH, ((const MD_BLOCK_TD_DETAIL *)detail)->align);
    if (prose->table && type != MD_BLOCK_TABLE)
        return;
    if (entering)
        enter_block(prose, type, detail);
    else
        leave_block(prose, type);
}

static void add_span(void *context, MD_SPANTYPE type, const void *detail, bool entering) {
    Prose *prose = context;
    int change = entering ? 1 : -1;
    prose->bold += type == MD_SPAN_STRONG ? change : 0;
    prose->italic += type == MD_SPAN_EM ? change : 0;
    prose->code += type == MD_SPAN_CODE ? change : 0;
    prose->link += type == MD_SPAN_A ? change : 0;
    if (type == MD_SPAN_A && entering)
        prose->link_start = prose->text->len;
    g_autofree char *address = type == MD_SPAN_A && !entering ? markdown_address(detail) : NULL;
    if (address && !g_str_equal(address, prose->text->str + prose->link_start)) {
        g_string_append_printf(prose->text, " (%s)", address);
        style_new_text(prose, STYLE_DIM);
    }
}

static void add_text(void *context, G_GNUC_UNUSED MD_TEXTTYPE type, const char *text) {
    Prose *prose = context;
    g_string_append(prose->text, text);
    style_new_text(prose, current_style(prose));
}

static void read_prose(Prose *prose, const char *markdown) {
    prose->text = g_string_new(NULL);
    prose->styles = g_array_new(false, false, sizeof(Style));
    markdown_read(markdown, &(MarkdownReader){add_block, add_span, add_text}, prose);
    g_string_free(prose->text, true);
    g_array_unref(prose->styles);
}

int prose_draw(Pane pane, Style base, const char *markdown) {
    Prose prose = {.pane = pane, .base = base};
    read_prose(&prose, markdown);
    return prose.rows;
}

int prose_draw_text(Pane pane, Style style, const char *text) {
    g_autofree char *safe = text_safe(text);
    g_autofree Style *styles = wrap_styles(safe, style);
    return wrap_draw(pane, 0, 0, safe, styles);
}

char *prose_plain(const char *markdown) {
    g_autoptr(GString) plain = g_string_new(NULL);
    read_prose(&(Prose){.plain = plain}, markdown);
    return g_strchomp(text_safe(plain->str));
}

char *prose_literal(const char *text) {
    GString *markdown = g_string_new(NULL);
    for (const char *at = text; at[strspn(at, " \r\n")]; at++) {
        if (g_ascii_ispunct(*at) || *at == '\n')
            g_string_append_c(markdown, '\\');
        if (*at != '\r')
            g_string_append_c(markdown, *at);
    }
    return g_string_free(markdown, false);
}
