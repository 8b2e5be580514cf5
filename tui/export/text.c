// Handouts as text, wrapped for a page or unwrapped for a screen reader.
#include "tui/draw/prose.h"
#include "tui/export/writer.h"
#include "tui/print/print.h"

#include <stdio.h>

enum { RULE_WIDTH = 78 };

static void heading(int level, G_GNUC_UNUSED const char *anchor, const char *text) {
    g_autofree char *rule = g_strnfill(text_width(text), level == 1 ? '=' : '-');
    print_line(STYLE_BOLD, "%s", text);
    printf("%s\n\n", rule);
}

static void begin(const char *title) {
    heading(1, NULL, title);
}

static void contents(Course *course, int first, int last) {
    if (first == last)
        return;
    for (int i = first; i <= last; i++) {
        const CourseEntry *entry = &course->entries[i];
        if (entry->part)
            print_line(STYLE_BOLD, "%s", entry->part);
        print_line(STYLE_PLAIN, "  %2.0d  %s", entry->number, course_outline(course, i)->title);
    }
    putchar('\n');
}

static void wrapped(const char *markdown) {
    print_prose(STYLE_PLAIN, markdown);
    putchar('\n');
}

static void picture(const Grid *grid, int rows) {
    print_grid(grid, rows);
    putchar('\n');
}

static void fold(const char *label) {
    print_line(STYLE_DIM, "··· %s ···", label);
    putchar('\n');
}

static void room(int lines) {
    g_autofree char *rule = g_strnfill(MIN(print_width(), RULE_WIDTH), '_');
    while (lines-- > 0)
        printf("\n%s\n", rule);
    putchar('\n');
}

static void nothing(void) {
}

const Writer WRITER_TEXT = {begin,   contents, heading, wrapped, picture, fold,
                            nothing, fold,     nothing, nothing, room,    nothing};

static void spoken_heading(G_GNUC_UNUSED int level, G_GNUC_UNUSED const char *anchor,
                           const char *text) {
    print_line(STYLE_BOLD, "%s", text);
    putchar('\n');
}

static void unwrapped(const char *markdown) {
    g_autofree char *plain = prose_plain(markdown);
    printf("%s\n\n", plain);
}

const Writer WRITER_SPOKEN = {.heading = spoken_heading, .prose = unwrapped, .picture = picture};
