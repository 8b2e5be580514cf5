#include "tui/widgets/lanes/story.h"

#include "kernels/float/print.h"
#include "kernels/float/quantity.h"
#include "tui/widgets/parts.h"

#include <math.h>
#include <string.h>

enum { FIRST_RANGES = 3, MOST_ACCESSES = 2 };

char *story_lanes(LaneMask mask) {
    int ranges = __builtin_popcount(mask & ~(mask << 1));
    GString *text = g_string_new(NULL);
    for (int first = 0, seen = 0; first < LANES; first++) {
        if (!lane_in(mask, first))
            continue;
        int last = first;
        while (last + 1 < LANES && lane_in(mask, last + 1))
            last++;
        if (++seen <= FIRST_RANGES || seen == ranges) {
            g_string_append_printf(list_next(text), "%d", first);
            if (last > first)
                g_string_append_printf(text, "–%d", last);
        } else if (seen == FIRST_RANGES + 1) {
            g_string_append(list_next(text), "…");
        }
        first = last;
    }
    return g_string_free(text, FALSE);
}

char *story_number(double value) {
    Float wide = float_from_double(value);
    FloatResult narrow = float_convert(wide, FORMAT_FP32, (Rounding){0});
    bool whole = value == trunc(value) && fabs(value) < 1e10;
    return float_text(whole || narrow.flags ? wide : narrow.value);
}

char *story_number_within(double value, int width) {
    char *text = story_number(value);
    for (int digits = MIN(width, 17); text_width(text) > width; digits--) {
        g_free(text);
        if (digits <= 0)
            return g_strdup(fabs(value) < 0.1 && width > 1 ? "~0" : "#");
        text = real_text_digits(value, digits);
        char *zero = text + (text[0] == '-');
        if (text_width(text) > width && g_str_has_prefix(zero, "0."))
            memmove(zero, zero + 1, strlen(zero));
    }
    return text;
}

// Such as "s[0] = 8, s[16] = 8": what one lane read, or wrote. NULL when there is nothing.
static char *list_accesses(const Trace *trace, Accesses accesses, int lane) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0, told = 0; i < accesses.count && told <= MOST_ACCESSES; i++) {
        const TracedAccess *access = &accesses.items[i];
        if (access->lane != lane)
            continue;
        g_autofree char *value = story_number(access->value);
        list_next(text);
        if (told++ == MOST_ACCESSES)
            g_string_append(text, "…");
        else
            g_string_append_printf(text, "%s[%d] = %s", trace->arrays.items[access->array].name,
                                   access->index, value);
    }
    return text->len ? g_strdup(text->str) : NULL;
}

// Follows one lane: one that read too early, or else the first to touch memory.
static void tell_accesses(GString *text, const Trace *trace, const Move *move) {
    for (int i = 0; i < move->reads.count; i++) {
        const TracedAccess *access = &move->reads.items[i];
        if (access->unset) {
            sentence_add(text, _("Lane %d read %s[%d] before any lane had written it."),
                         access->lane, trace->arrays.items[access->array].name, access->index);
            return;
        }
    }
    if (move->reads.count + move->writes.count == 0)
        return;
    int lane = (move->reads.count ? move->reads : move->writes).items[0].lane;
    g_autofree char *read = list_accesses(trace, move->reads, lane);
    g_autofree char *written = list_accesses(trace, move->writes, lane);
    if (read && written)
        sentence_add(text, _("Lane %d read %s, and wrote %s."), lane, read, written);
    else
        sentence_add(text, read ? _("Lane %d read %s.") : _("Lane %d wrote %s."), lane,
                     read ?: written);
}

static void tell_wait(GString *text, const Move *move) {
    for (int i = 0; i < move->groups.count; i++) {
        const LanePlace *group = &move->groups.items[i];
        LaneMask waiting = group->lanes & move->lanes;
        if (!waiting || !lane_waits(group->state))
            continue;
        g_autofree char *who = story_lanes(waiting), *whom = story_lanes(group->waits_for);
        int count = __builtin_popcount(waiting), awaited = __builtin_popcount(group->waits_for);
        if (awaited == 0)
            sentence_add(text,
                         PLURAL("Now lane %s must wait for the other warps.",
                                "Now lanes %s must wait for the other warps.", count),
                         who);
        else if (awaited == 1)
            sentence_add(text,
                         PLURAL("Now lane %s must wait for lane %s.",
                                "Now lanes %s must wait for lane %s.", count),
                         who, whom);
        else
            sentence_add(text,
                         PLURAL("Now lane %s must wait for lanes %s.",
                                "Now lanes %s must wait for lanes %s.", count),
                         who, whom);
        return;
    }
}

char *story_move(const Replay *replay, int move) {
    const Move *made = &replay->moves[move];
    g_autofree char *who = story_lanes(made->lanes);
    int count = __builtin_popcount(made->lanes);
    GString *text = g_string_new(NULL);
    if (made->line > 0)
        sentence_add(text, PLURAL("Lane %s ran line %d.", "Lanes %s ran line %d.", count), who,
                     made->line);
    else
        sentence_add(text,
                     PLURAL("Lane %s ran code that the compiler added.",
                            "Lanes %s ran code that the compiler added.", count),
                     who);
    tell_accesses(text, replay->trace, made);
    tell_wait(text, made);
    return g_string_free(text, FALSE);
}
