// Whatever is accepted as a hand-in has a name that is safe to show, and can be written and read
// again.
#include "tui/grading/hand_in.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *bytes = g_strndup((const char *)data, size);
    g_autofree char *text = g_utf8_make_valid(bytes ?: "", -1);
    g_autoptr(GError) error = NULL;
    g_autodecoded HandIn *hand_in = hand_in_parse(text, &error);
    g_assert(!hand_in != !error);
    if (!hand_in)
        return 0;
    g_assert(g_utf8_strlen(hand_in->name, -1) <= HAND_IN_NAME_LIMIT + 1);
    g_assert(*hand_in->name && !strpbrk(hand_in->name, "\033\n\r\t") &&
             !strstr(hand_in->name, "\xc2\x9b"));
    g_autofree char *written = hand_in_text(*hand_in);
    g_autodecoded HandIn *again = hand_in_parse(written, NULL);
    g_assert(again && again->seed == hand_in->seed &&
             again->lessons.count == hand_in->lessons.count);
    for (int i = 0; i < again->lessons.count; i++) {
        const HandedLesson *lesson = &hand_in->lessons.items[i];
        for (int step = 0; step < lesson->steps.count; step++)
            g_assert(
                hand_in_step(hand_in_lesson(again, lesson->name), lesson->steps.items[step].name));
    }
    return 0;
}
