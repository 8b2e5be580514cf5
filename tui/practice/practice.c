#include "tui/practice/practice.h"

#include "kernels/base/language.h"

Practice *practice_new(Study *study, PracticeChoices choices) {
    Practice *practice = g_new(Practice, 1);
    *practice = (Practice){study, topics_open(study->course), choices};
    return practice;
}

void practice_free(Practice *practice) {
    if (practice)
        g_array_unref(practice->topics);
    g_free(practice);
}

GPtrArray *practice_offers(const Practice *practice) {
    GPtrArray *offers = g_ptr_array_new();
    for (guint i = 0, begun = 0; i < practice->topics->len; i++) {
        Topic *topic = &g_array_index(practice->topics, Topic, i);
        g_ptr_array_insert(
            offers, topic_lesson_begun(practice->study, topic->lesson) ? (int)begun++ : -1, topic);
    }
    return offers;
}

GPtrArray *practice_topics_of(const Practice *practice, int lesson) {
    GPtrArray *taught = g_ptr_array_new();
    for (guint i = 0; i < practice->topics->len; i++) {
        Topic *topic = &g_array_index(practice->topics, Topic, i);
        if (topic_level_of(topic, practice->study->course, lesson) > 0)
            g_ptr_array_add(taught, topic);
    }
    return taught;
}

Round *practice_review(Practice *practice) {
    g_autoptr(GArray) due = missed_due(practice->study, practice->topics);
    return due->len > 0 ? round_of_review(practice->study, due) : NULL;
}

// The last level before one that a lesson after `reached` teaches, unless that lesson was begun.
static int top_level(const Practice *practice, const Topic *topic, int reached) {
    for (int level = 2; level <= topic_level_count(topic); level++) {
        int lesson = topic_lesson_of(topic, practice->study->course, level);
        if (lesson > reached &&
            (practice->choices.seeded || !topic_lesson_begun(practice->study, lesson)))
            return level - 1;
    }
    return topic_level_count(topic);
}

static Ladder ladder_of(const Practice *practice, const Topic *topic, int first, int reached) {
    PracticeChoices choices = practice->choices;
    int asked = MIN(choices.level, topic_level_count(topic));
    int top = MAX(top_level(practice, topic, reached), MAX(asked, first));
    int earned = choices.seeded ? 1 : topic_level(topic, practice->study);
    return (Ladder){.topic = topic,
                    .level = asked ?: CLAMP(earned, first, top),
                    .top = top,
                    .stored = !choices.seeded && !asked && earned <= top};
}

static Round *climb(const Practice *practice, const GArray *ladders) {
    int64_t seed = practice->choices.seeded ? practice->choices.seed : g_random_int();
    return ladders->len > 0 ? round_of_ladders(practice->study, ladders, seed) : NULL;
}

// Someone who follows the lessons is not asked what a later one teaches. Anyone else may be.
Round *practice_topic(Practice *practice, const Topic *topic) {
    bool following =
        !practice->choices.seeded && topic_lesson_begun(practice->study, topic->lesson);
    g_autoptr(GArray) ladders = g_array_new(false, false, sizeof(Ladder));
    Ladder ladder = ladder_of(practice, topic, 1, following ? topic->lesson : G_MAXINT);
    if (topic_level_count(topic) > 0)
        g_array_append_val(ladders, ladder);
    return climb(practice, ladders);
}

Round *practice_lesson(Practice *practice, int lesson) {
    g_autoptr(GPtrArray) topics = practice_topics_of(practice, lesson);
    g_autoptr(GArray) ladders = g_array_new(false, false, sizeof(Ladder));
    for (guint i = 0; i < topics->len; i++) {
        int first = topic_level_of(topics->pdata[i], practice->study->course, lesson);
        Ladder ladder = ladder_of(practice, topics->pdata[i], first, lesson);
        g_array_append_val(ladders, ladder);
    }
    return climb(practice, ladders);
}

static void refuse_name(const Practice *practice, const char *name, int lesson, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    topics_add_names(practice->topics, builder);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *all = g_strjoinv(list_comma(), names);
    if (!*all)
        fail(error, _("this course has no topics to practise"));
    else if (lesson >= 0)
        fail(error, _("the lesson \"%s\" has no topics to practise; the topics are %s"), name, all);
    else
        fail(error, _("there is no topic called \"%s\"; the topics are %s"), name, all);
}

Round *practice_called(Practice *practice, const char *name, int *lesson, GError **error) {
    const Topic *topic = topics_find(practice->topics, name);
    *lesson = topic ? -1 : course_find_lesson(practice->study->course, name);
    if (topic && topic->outline->error) {
        fail(error, "%s", topic->outline->error);
    } else if (topic && practice->choices.level > topic_level_count(topic)) {
        fail(error, _("the last level of \"%s\" is %d"), name, topic_level_count(topic));
    } else if (topic) {
        return practice_topic(practice, topic);
    } else {
        Round *round = *lesson >= 0 ? practice_lesson(practice, *lesson) : NULL;
        if (round)
            return round;
        refuse_name(practice, name, *lesson, error);
    }
    return NULL;
}
