// Keeps the manual's pages in step with the course and with each other.
#include "tests/support/run.h"

static char *read_page(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void instructors_see_each_lessons_goal_and_time(G_GNUC_UNUSED void **state) {
    g_autofree char *page = read_page("docs/instructor/teaching.md");
    g_auto(Run) run = RUN("list", "--json");
    g_autoptr(json_t) lessons = run_json(&run);
    assert_true(json_array_size(lessons) > 0);
    size_t index;
    json_t *lesson;
    json_array_foreach (lessons, index, lesson) {
        g_autofree char *row = g_strdup_printf(
            "| `%s` | %d | %s |", data_string(lesson, "name", ""),
            (int)data_integer(lesson, "minutes", 0), data_string(lesson, "goal", ""));
        if (!strstr(page, row))
            fail_msg("docs/instructor/teaching.md lacks the row %s", row);
    }
}

// As GitHub makes them: lower case, with a hyphen for each space and no other punctuation.
static bool has_anchor(const char *path, const char *anchor) {
    g_autofree char *page = read_page(path);
    g_auto(GStrv) lines = g_strsplit(page, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (const char *c = *line + strspn(*line, "# "); **line == '#' && *c; c++)
            if (g_ascii_isalnum(*c) || strchr(" -_", *c))
                g_string_append_c(name, *c == ' ' ? '-' : g_ascii_tolower(*c));
        if (g_str_equal(name->str, anchor))
            return true;
    }
    return false;
}

static void check_links(const char *path) {
    g_autofree char *page = read_page(path), *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) link = g_regex_new("\\]\\(([\\w./-]+\\.\\w+)?#?([\\w-]*)\\)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *target = g_match_info_fetch(match, 1);
        g_autofree char *anchor = g_match_info_fetch(match, 2);
        g_autofree char *file = *target ? g_build_filename(folder, target, NULL) : g_strdup(path);
        if (!g_file_test(file, G_FILE_TEST_EXISTS) || (*anchor && !has_anchor(file, anchor)))
            fail_msg("%s links to %s#%s, which is not there", path, target, anchor);
    }
}

// Adds the path of every page under `folder`.
static void add_pages(GPtrArray *pages, const char *folder) {
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".md"))
            g_ptr_array_add(pages, g_steal_pointer(&path));
        else
            add_pages(pages, path);
    }
}

static void links_lead_somewhere_and_every_page_is_listed(G_GNUC_UNUSED void **state) {
    g_autofree char *readme = read_page("README.md");
    check_links("README.md");
    check_links("CHANGELOG.md");
    check_links("README.zh.md");
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    add_pages(pages, "docs");
    assert_true(pages->len > 10);
    for (guint i = 0; i < pages->len; i++) {
        assert_contains(readme, pages->pdata[i]);
        check_links(pages->pdata[i]);
    }
}

// A longer manual is not read. To add something, leave out what the program's help already says.
static void the_manual_keeps_to_its_word_limit(G_GNUC_UNUSED void **state) {
    enum { WORD_LIMIT = 19700 };
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(pages, g_strdup("README.md"));
    add_pages(pages, "docs");
    int words = 0;
    for (guint i = 0; i < pages->len; i++) {
        g_autofree char *page = read_page(pages->pdata[i]);
        for (const char *c = page; *c; c++)
            words += !g_ascii_isspace(*c) && (c == page || g_ascii_isspace(c[-1]));
    }
    assert_in_range(words, 1, WORD_LIMIT);
}

// In a console block, "$ " starts the command, and "..." stands for lines that are left out.
static void the_numbers_page_shows_real_output(G_GNUC_UNUSED void **state) {
    g_autofree char *page = read_page("docs/student/numbers.md");
    g_auto(GStrv) blocks = g_strsplit(page, "```console\n$ fplab", 0);
    assert_true(g_strv_length(blocks) > 1);
    for (char **block = blocks + 1; *block; block++) {
        g_auto(GStrv) lines = g_strsplit(*block, "\n", 0);
        g_auto(Run) run = run_shell("\"$FPLAB\"%s", lines[0]);
        for (char **line = lines + 1; !g_str_equal(*line, "```"); line++)
            if (!g_str_equal(*line, "..."))
                assert_contains(run.out, *line);
    }
}

static void the_list_of_lessons_is_in_columns(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = RUN("list");
    g_auto(GStrv) lines = g_strsplit(run.out, "\n", 0);
    const char *first = strstr(lines[1], " min ");
    assert_non_null(first);
    for (char **line = lines; *line; line++)
        if (strstr(*line, " min "))
            assert_int_equal(strstr(*line, " min ") - *line, first - lines[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructors_see_each_lessons_goal_and_time),
        cmocka_unit_test(links_lead_somewhere_and_every_page_is_listed),
        cmocka_unit_test(the_manual_keeps_to_its_word_limit),
        cmocka_unit_test(the_numbers_page_shows_real_output),
        cmocka_unit_test(the_list_of_lessons_is_in_columns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
