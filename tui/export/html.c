// Handouts as one self-contained page.
#include "kernels/base/language.h"
#include "tui/draw/output.h"
#include "tui/draw/prose.h"
#include "tui/export/writer.h"

#include <stdio.h>

static const char PAGE_CSS[] =
    "body{max-width:48rem;margin:2rem auto;padding:0 1rem;font:1.05rem/1.55 system-ui,sans-serif;"
    "color:var(--plain);background:var(--ground)}\n"
    "h1{margin-top:3.5rem;border-bottom:2px solid var(--rule)}h2{margin-top:2.2rem}\n"
    "a{color:var(--accent)}code{color:var(--code)}\n"
    "pre,code{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace}\n"
    "pre{font-size:.9rem;line-height:1.17;padding:.8rem;overflow-x:auto;"
    "border:1px solid var(--rule);border-radius:6px;break-inside:avoid}\n"
    "details,.aside{margin:1rem 0;padding-left:.8rem;border-left:3px solid var(--accent)}\n"
    "summary{cursor:pointer}summary,.aside>h3{font-size:1em;font-weight:600;color:var(--accent)}\n"
    ".aside>h3{margin:0}.line{height:2.2em;border-bottom:1px solid var(--rule)}\n"
    "nav ul{list-style:none;padding-left:1rem}\n"
    // A lesson starts a sheet, and a picture's 78 columns fit both A4 and Letter.
    "@page{margin:18mm}@media print{html{font-size:10pt}"
    "body{max-width:none;margin:0;padding:0;line-height:1.4;background:none}"
    "h1,h2{margin-top:1rem}h2~h1,div~h1{break-before:page}h1,h2,h3,p:has(+pre,+ol){break-after:avoid}"
    ".whole,table,ol{break-inside:avoid}pre{overflow:visible}}\n";

static char *escaped(const char *text) {
    g_autofree char *safe = text_safe(text);
    return g_markup_escape_text(safe, -1);
}

static void print_element(const char *tag, const char *text) {
    g_autofree char *inside = escaped(text);
    printf("<%s>%s</%s>\n", tag, inside, tag);
}

static void print_link(const char *anchor, int number, const char *text) {
    g_autofree char *target = escaped(anchor), *label = escaped(text);
    printf("<li>%.0d%s<a href=\"#%s\">%s</a></li>\n", number, number ? ". " : "", target, label);
}

static void print_step_links(const CourseEntry *entry, const LessonOutline *outline) {
    for (int step = 0; step < outline->steps.count; step++) {
        g_autofree char *anchor = g_strdup_printf("%s-%d", entry->name, step + 1);
        print_link(anchor, step + 1, outline->steps.items[step].title);
    }
}

static void begin(const char *title) {
    printf("<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
           language_code());
    print_element("title", title);
    printf("<style>\n%s%s</style>\n</head>\n<body>\n", grid_html_css(), PAGE_CSS);
    print_element("h1", title);
}

static void contents(Course *course, int first, int last) {
    const LessonOutline *only = first == last ? course_outline(course, first) : NULL;
    puts("<nav>");
    print_element("h2", _("Contents"));
    puts("<ul>");
    if (only)
        print_step_links(&course->entries[first], only);
    for (int i = first; !only && i <= last; i++) {
        const CourseEntry *entry = &course->entries[i];
        if (entry->part) {
            g_autofree char *part = escaped(entry->part);
            printf("<li><strong>%s</strong></li>\n", part);
        }
        print_link(entry->name, entry->number, course_outline(course, i)->title);
    }
    puts("</ul>\n</nav>");
}

static void heading(int level, const char *anchor, const char *text) {
    g_autofree char *id = escaped(anchor), *label = escaped(text);
    printf("<h%d id=\"%s\">%s</h%d>\n", level, id, label, level);
}

static void prose(const char *markdown) {
    g_autofree char *html = prose_html(markdown);
    fputs(html, stdout);
}

static void picture(const Grid *grid, int rows) {
    g_autofree char *html = grid_html(grid, rows);
    printf("<pre>\n%s</pre>\n", html);
}

static void fold(const char *label) {
    puts("<details>");
    print_element("summary", label);
}

static void unfold(void) {
    puts("</details>");
}

static void aside(const char *label) {
    puts("<div class=\"aside\">");
    print_element("h3", label);
}

static void keep_together(void) {
    puts("<div class=\"whole\">");
}

static void end_part(void) {
    puts("</div>");
}

static void room(int lines) {
    while (lines-- > 0)
        puts("<div class=\"line\"></div>");
}

static void end(void) {
    puts("</body>\n</html>");
}

const Writer WRITER_HTML = {begin,  contents, heading,       prose,    picture, fold,
                            unfold, aside,    keep_together, end_part, room,    end};
