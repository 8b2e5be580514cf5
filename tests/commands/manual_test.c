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

static void check_links(const char *path) {
    g_autofree char *page = read_page(path), *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) link = g_regex_new("\\]\\(([\\w./-]+\\.\\w+)[#)]", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *target = g_match_info_fetch(match, 1);
        g_autofree char *file = g_build_filename(folder, target, NULL);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            fail_msg("%s links to %s, which is not there", path, target);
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
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    add_pages(pages, "docs");
    assert_true(pages->len > 10);
    for (guint i = 0; i < pages->len; i++) {
        assert_contains(readme, pages->pdata[i]);
        check_links(pages->pdata[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructors_see_each_lessons_goal_and_time),
        cmocka_unit_test(links_lead_somewhere_and_every_page_is_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
