#include "tui/search/passages.h"

#include "tui/draw/output.h"
#include "tui/draw/prose.h"
#include "tui/print/print.h"

enum { PICTURE_WIDTH = 100 };

static const Codec passage_codec = SPARSE_RECORD(
    Passage, FIELD(Passage, step), FIELD(Passage, stage), FIELD(Passage, answer),
    FIELD(Passage, picture), FIELD(Passage, text, .required = true), FIELD(Passage, stressed));
const Codec passages_codec = LIST_OF(&passage_codec);

typedef struct {
    Visit *visit;
    json_t *passages;
    GHashTable *seen; // this step's texts and lines, which later stages do not repeat
    GRegex *gaps, *bold, *wordy;
} Gathering;

// On one line, without lines and boxes; NULL if the step has had it before.
static char *fresh_text(Gathering *gathering, const char *text) {
    char *line = g_strstrip(g_regex_replace_literal(gathering->gaps, text, -1, 0, " ", 0, NULL));
    if (*line && !g_hash_table_contains(gathering->seen, line))
        return g_hash_table_add(gathering->seen, line) ? line : NULL;
    g_free(line);
    return NULL;
}

static void add(Gathering *gathering, Passage passage) {
    const Visit *visit = gathering->visit;
    passage.step = visit->step;
    passage.stage = visit->memory->revealed ? visit_question_stage(visit) : visit->stage;
    passage.answer = visit->memory->revealed && visit_step(visit)->asks;
    json_array_append_new(gathering->passages, encode(&passage_codec, &passage));
}

static void add_prose(Gathering *gathering, const char *markdown) {
    g_autofree char *plain = prose_plain(markdown ?: "");
    const char *text = fresh_text(gathering, plain);
    if (!text)
        return;
    g_autoptr(GString) stressed = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(gathering->bold, markdown, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *words = g_match_info_fetch(match, 1);
        g_string_append_printf(stressed, "%s; ", g_strdelimit(words, "\n", ' '));
    }
    add(gathering, (Passage){.text = text, .stressed = stressed->len ? stressed->str : NULL});
}

// Rows that hold only numbers are left out.
static void add_picture(Gathering *gathering) {
    const Visit *visit = gathering->visit;
    if (!visit_picture(visit))
        return;
    int rows = 0;
    g_autoptr(Grid) grid =
        print_draw_view(visit_picture(visit), visit_picture_stage(visit), PICTURE_WIDTH, &rows);
    g_autofree char *drawn = grid_text(grid, rows);
    g_auto(GStrv) lines = g_strsplit(drawn, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        const char *words =
            g_regex_match(gathering->wordy, *line, 0, NULL) ? fresh_text(gathering, *line) : NULL;
        if (words)
            g_string_append_printf(text, "%s%s", text->len ? " · " : "", words);
    }
    if (text->len)
        add(gathering, (Passage){.picture = true, .text = text->str});
}

static void add_page(Gathering *gathering) {
    const Question *question = visit_question(gathering->visit);
    add_prose(gathering, visit_text(gathering->visit));
    if (question) {
        g_autoptr(GString) asked = g_string_new(question->prompt);
        for (int i = 0; i < question->options.count; i++)
            g_string_append_printf(asked, " (%d) %s", i + 1, question->options.items[i]);
        add_prose(gathering, asked->str);
    }
    if (question && gathering->visit->memory->revealed)
        add_prose(gathering, question->solution);
    add_picture(gathering);
}

static json_t *gather(const char *path, Audience audience, Worker *worker) {
    g_autoptr(Visit) visit = visit_new(path, worker, NULL);
    visit->audience = audience;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) gaps =
        g_regex_new("[\\s\\x{2500}-\\x{25ff}\\x{2800}-\\x{28ff}]+", 0, 0, NULL);
    g_autoptr(GRegex) bold = g_regex_new("\\*\\*(.+?)\\*\\*", G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) wordy = g_regex_new("\\pL\\pL", 0, 0, NULL);
    Gathering gathering = {visit, json_array(), seen, gaps, bold, wordy};
    for (int step = 0; step < visit_step_count(visit); step++) {
        g_hash_table_remove_all(seen);
        visit_go(visit, step);
        do {
            visit_settle(visit);
            add_page(&gathering);
        } while (!visit_error(visit) && visit_advance_or_reveal(visit));
    }
    return gathering.passages;
}

json_t *passages_gather(const char *path, Audience audience) {
    return gather(path, audience, NULL);
}

// Each lesson has its own worker, which speaks the language that was set when it started.
json_t *passages_describe(const Lesson *lesson) {
    g_autoptr(Worker) worker = worker_new();
    return lesson->outline ? gather(lesson->path, (Audience){SEED_OF_NO_STUDENT, false}, worker)
                           : NULL;
}
