#include "tui/visit/review.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "tui/course/endnotes.h"

#include <string.h>

char *review_outcome(const Study *study, int lesson) {
    GString *text = g_string_new(NULL);
    if (!study->progress)
        return g_string_free(text, false);
    Standing standing = study_standing(study, lesson);
    int untried = standing.questions - standing.attempted;
    if (standing.done)
        g_string_append(text, _("You have finished this lesson."));
    else if (untried > 0)
        g_string_printf(text,
                        PLURAL("To finish this lesson, try %d more question.",
                               "To finish this lesson, try %d more questions.", untried),
                        untried);
    else
        g_string_append(text, _("To finish this lesson, read the steps that you have not seen."));
    if (standing.retried > 0)
        g_string_append_printf(
            g_string_append_c(text, '\n'),
            _("Right answers: **%d of %d** (%d at the first try, %d on a retry)."), standing.solved,
            standing.questions, standing.solved - standing.retried, standing.retried);
    else if (standing.questions > 0)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Right answers: **%d of %d**."),
                               standing.solved, standing.questions);
    // A backtick would end the command's Markdown.
    bool nameable =
        study->target && !strchr(study->target, '`') && g_utf8_validate(study->target, -1, NULL);
    g_autofree char *course = path_for_shell(nameable ? study->target : "COURSE");
    if (course_outline(study->course, lesson)->assignment)
        g_string_append_printf(g_string_append_c(text, '\n'),
                               _("To hand in, run `fplab hand-in %s --name NAME -o FILE`."),
                               course);
    return g_string_free(text, false);
}

char *review_recap(const Study *study, int lesson, const LessonOutline *outline) {
    return outline->recap.count > 0 && study_withholds_recap(study, lesson)
               ? g_strdup(_("The recap appears once you have found every answer."))
               : endnotes_recap(outline);
}

const char *review_missed(const Study *study, int lesson, const StepOutline *step) {
    Mark mark = study_mark(study, lesson, step);
    if (!study->progress || mark == MARK_RIGHT || mark == MARK_READ)
        return NULL;
    bool untried = study_step_record(study, lesson, step->name)->tries == 0;
    return mark == MARK_REVEALED && untried ? _("revealed, but not tried")
                                            : _(MARK_LOOKS[mark].label);
}
