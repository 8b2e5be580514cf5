#include "tui/search/search.h"

#include "kernels/float/narrow.h"
#include "tui/course/endnotes.h"
#include "tui/course/words.h"
#include "tui/draw/prose.h"
#include "tui/search/passages.h"

#include <string.h>

enum { SLICE_US = 2000 };

// A text as it is shown, and as it is searched.
typedef struct {
    const char *plain, *folded;
} Text;

typedef struct {
    const Passages *passages; // NULL until the lesson has been read
    const char **folded;      // for each of them
} Reading;

struct Search {
    const Study *study;
    Outlines *stored; // NULL until it is needed
    Reading *readings;
    int read;             // how many lessons have been
    GHashTable *texts;    // a Text for each piece of an outline, by the piece's address
    GHashTable *teaching; // the Passage that teaches each term, by the term's address
    GStringChunk *chunk;
};

Search *search_new(const Study *study) {
    Search *search = g_new(Search, 1);
    *search = (Search){.study = study,
                       .readings = g_new0(Reading, study->course->count),
                       .texts = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .teaching = g_hash_table_new(NULL, NULL),
                       .chunk = g_string_chunk_new(1 << 16)};
    return search;
}

void search_free(Search *search) {
    if (!search)
        return;
    for (int i = 0; i < search->read; i++) {
        decoded_free(search->readings[i].passages);
        g_free(search->readings[i].folded);
    }
    g_clear_pointer(&search->stored, outlines_free);
    g_hash_table_unref(search->texts);
    g_hash_table_unref(search->teaching);
    g_string_chunk_free(search->chunk);
    g_free(search->readings);
    g_free(search);
}

static const char *keep_folded(Search *search, const char *text) {
    g_autofree char *folded = words_fold(text);
    return g_string_chunk_insert(search->chunk, folded);
}

static const Text *text_of(Search *search, const char *piece, bool is_markdown) {
    Text *text = g_hash_table_lookup(search->texts, piece);
    if (text)
        return text;
    g_autofree char *plain = is_markdown ? prose_plain(piece) : g_strdup(piece);
    text = g_new(Text, 1);
    *text = (Text){g_string_chunk_insert(search->chunk, g_strdelimit(plain, "\n", ' ')),
                   keep_folded(search, plain)};
    g_hash_table_insert(search->texts, (char *)piece, text);
    return text;
}

static const Passage *first_with(const Reading *reading, const char *words, bool in_bold) {
    for (int i = 0; i < reading->passages->count; i++) {
        const Passage *passage = &reading->passages->items[i];
        g_autofree char *bold = in_bold ? words_fold(passage->stressed ?: "") : NULL;
        const char *text = bold ?: reading->folded[i];
        if (!passage->picture && words_find(text, text, words, false))
            return passage;
    }
    return NULL;
}

// A term is taught where it is first in bold, or else first used. "Guard, round and sticky" or
// "block (of values)" may never be written out, so what comes before the comma or bracket will do.
static const Passage *find_teaching(const Reading *reading, const char *term) {
    g_autofree char *head = g_strstrip(g_strndup(term, strcspn(term, ",(")));
    return first_with(reading, term, true)    ?: first_with(reading, head, true)
           ?: first_with(reading, term, false) ?: first_with(reading, head, false);
}

static void read_lesson(Search *search, int lesson) {
    const CourseEntry *entry = &search->study->course->entries[lesson];
    g_auto(Lesson) files;
    lesson_init(&files, entry->path);
    bool built_in = g_str_equal(entry->identity, COURSE_BUILT_IN);
    if (built_in && !search->stored)
        search->stored = outlines_open("passages.json");
    g_autoptr(json_t) json = built_in ? outlines_find(search->stored, &files) : NULL;
    Reading *reading = &search->readings[lesson];
    if (!(reading->passages = decode(&passages_codec, json, NULL))) {
        g_autoptr(json_t) gathered = passages_gather(entry->path, study_audience(search->study));
        reading->passages = decode(&passages_codec, gathered, NULL);
    }
    reading->folded = g_new(const char *, reading->passages->count);
    for (int i = 0; i < reading->passages->count; i++)
        reading->folded[i] = keep_folded(search, reading->passages->items[i].text);
    const LessonOutline *outline = course_outline(search->study->course, lesson);
    for (int i = 0; i < outline->terms.count; i++) {
        const char *term = outline->terms.items[i].term;
        g_hash_table_insert(
            search->teaching, (char *)term,
            (void *)find_teaching(reading, text_of(search, term, term_is_markdown(term))->folded));
    }
}

bool search_read_on(Search *search) {
    int count = search->study->course->count, before = search->read;
    gint64 until = g_get_monotonic_time() + SLICE_US;
    while (search->read < count && (search->read == before || g_get_monotonic_time() < until))
        read_lesson(search, search->read++);
    return search->read > before;
}

void search_read_all(Search *search) {
    while (search_read_on(search))
        continue;
}

// A term such as "舍入（rounding）" has two names, and "block (of values)" is named by "block".
static bool is_named(const char *term, const char *typed) {
    g_autofree char *narrow = narrow_text(g_strdup(term));
    g_auto(GStrv) names = g_strsplit_set(narrow, "()", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    return *typed && g_strv_contains((const char *const *)names, typed);
}

// A word that only begins another ranks after every whole word.
static int rank_of(const Hit *hit) {
    if (hit->exact)
        return HIT_TERM * 4 - 1;
    bool weak = hit->match == MATCH_BEGINNING && hit->kind > HIT_TITLE;
    return hit->kind == HIT_HIDDEN ? 1000 : weak * 100 + hit->kind * 4 + hit->match;
}

static int by_rank(const void *left, const void *right) {
    return rank_of(left) - rank_of(right);
}

static void add_terms(Search *search, const Query *query, const char *page_text, int lesson,
                      GArray *hits) {
    g_autoptr(GArray) entries = endnotes_terms(search->study->course, page_text, lesson);
    for (guint i = 0; i < entries->len; i++) {
        GlossaryEntry entry = g_array_index(entries, GlossaryEntry, i);
        const Text *term = text_of(search, entry.term.term, term_is_markdown(entry.term.term));
        const Text *meaning = text_of(search, entry.term.meaning, true);
        Hit hit = {HIT_TERM,
                   query_match(query, term->folded),
                   entry.lesson,
                   .term = term->plain,
                   .text = meaning->plain,
                   .exact = is_named(term->folded, query_text(query)),
                   .here = entry.here && query_is_empty(query)};
        if (hit.match == MATCH_NONE) {
            hit.kind = HIT_MEANING;
            hit.match = query_match(query, meaning->folded);
        }
        const Passage *teaching = g_hash_table_lookup(search->teaching, entry.term.term);
        hit.step = teaching ? teaching->step : 0;
        hit.stage = teaching ? teaching->stage : 0;
        if (hit.match != MATCH_NONE)
            g_array_append_val(hits, hit);
    }
}

static void offer(Hit *best, const Query *query, Hit hit, const char *folded) {
    hit.match = query_match(query, folded);
    if (hit.match != MATCH_NONE && (best->match == MATCH_NONE || rank_of(&hit) < rank_of(best)))
        *best = hit;
}

static Hit best_in_step(Search *search, const Query *query, int lesson, int step) {
    const LessonOutline *outline = course_outline(search->study->course, lesson);
    const StepOutline *about = &outline->steps.items[step];
    const Reading *reading = &search->readings[lesson];
    Hit best = {.match = MATCH_NONE};
    offer(&best, query, (Hit){HIT_TITLE, .lesson = lesson, .step = step},
          text_of(search, about->title, false)->folded);
    bool open = !study_answer_known(search->study, lesson, about->name);
    for (int i = 0; reading->passages && i < reading->passages->count; i++) {
        const Passage *passage = &reading->passages->items[i];
        if (passage->step != step || query_is_empty(query))
            continue;
        bool hidden = passage->answer && open;
        Hit hit = {hidden             ? HIT_HIDDEN
                   : passage->picture ? HIT_PICTURE
                                      : HIT_TEXT,
                   .lesson = lesson, .step = step, .stage = passage->stage,
                   .text = hidden ? NULL : passage->text};
        offer(&best, query, hit, reading->folded[i]);
    }
    return best;
}

// A recap gives the lesson's answers away. Even a hidden hit would confirm a guess.
static Hit best_in_recap(Search *search, const Query *query, int lesson) {
    if (study_withholds_recap(search->study, lesson))
        return (Hit){.match = MATCH_NONE};
    const LessonOutline *outline = course_outline(search->study->course, lesson);
    bool hidden = false;
    for (int i = 0; i < outline->steps.count; i++)
        hidden |= outline->steps.items[i].asks &&
                  !study_answer_known(search->study, lesson, outline->steps.items[i].name);
    Hit best = {.match = MATCH_NONE};
    for (int i = 0; i < outline->recap.count && !query_is_empty(query); i++) {
        const Text *text = text_of(search, outline->recap.items[i], true);
        offer(&best, query,
              (Hit){hidden ? HIT_HIDDEN : HIT_TEXT, .lesson = lesson, .step = outline->steps.count,
                    .text = hidden ? NULL : text->plain},
              text->folded);
    }
    return best;
}

static Hit best_in_heading(Search *search, const Query *query, int lesson) {
    Course *course = search->study->course;
    const LessonOutline *outline = course_outline(course, lesson);
    const char *pieces[] = {outline->title, course->entries[lesson].name, outline->goal};
    Hit best = {.match = MATCH_NONE};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces) && pieces[i] && !query_is_empty(query); i++) {
        const Text *text = text_of(search, pieces[i], pieces[i] == outline->goal);
        offer(&best, query,
              (Hit){pieces[i] == outline->goal ? HIT_TEXT : HIT_TITLE, .lesson = lesson,
                    .text = text->plain},
              text->folded);
    }
    return best;
}

static void add_lesson(Search *search, const Query *query, int lesson, int numbered, GArray *hits) {
    int steps = course_outline(search->study->course, lesson)->steps.count;
    Hit heading = best_in_heading(search, query, lesson);
    for (int step = 0; step <= steps; step++) {
        Hit hit = step < steps ? best_in_step(search, query, lesson, step)
                               : best_in_recap(search, query, lesson);
        if (step == 0 && heading.match != MATCH_NONE &&
            (hit.match == MATCH_NONE || rank_of(&heading) < rank_of(&hit)))
            hit = heading;
        if (step == numbered && step < steps)
            hit = (Hit){HIT_NUMBER, .lesson = lesson, .step = step};
        if (hit.match != MATCH_NONE)
            g_array_append_val(hits, hit);
    }
}

GArray *search_course(Search *search, const Query *query, int lesson) {
    Course *course = search->study->course;
    GArray *hits = g_array_new(false, false, sizeof(Hit));
    if (!query_is_empty(query))
        add_terms(search, query, NULL, lesson, hits);
    Hit named = {.lesson = lesson, .step = -1};
    hit_read_address(query_text(query), course, &named);
    add_lesson(search, query, lesson, named.lesson == lesson ? named.step : -1, hits);
    for (int i = 0; i < course->count; i++)
        if (i != lesson)
            add_lesson(search, query, i, named.lesson == i ? named.step : -1, hits);
    g_array_sort(hits, by_rank);
    return hits;
}

GArray *search_glossary(Search *search, const Query *query, const char *page_text, int lesson) {
    GArray *hits = g_array_new(false, false, sizeof(Hit));
    add_terms(search, query, page_text, lesson, hits);
    if (!query_is_empty(query))
        g_array_sort(hits, by_rank);
    return hits;
}
