// A kernel's printf. The format is the kernel's own, so only checked pieces of it reach the C
// library.
#include "kernels/base/language.h"
#include "kernels/sim/ops/ops.h"
#include "kernels/sim/run/machine.h"

enum { STRING_LIMIT = 4096, TEXT_LIMIT = 64 << 10, FIELD_LIMIT = 999 };

char *sim_read_string(Machine *machine, Warp *warp, int lane, uint64_t address) {
    GString *text = g_string_new(NULL);
    const uint8_t *byte;
    while (text->len < STRING_LIMIT &&
           (byte = sim_find_bytes(machine, warp, lane, address + text->len, 1)) && *byte)
        g_string_append_c(text, (char)*byte);
    return g_string_free(text, false);
}

typedef struct {
    Machine *machine;
    Warp *warp;
    int lane, count;
    uint64_t next; // the address of the next argument
    const char *format;
} Printer;

static uint64_t take_argument(Printer *p, int size) {
    p->next = (p->next + size - 1) / size * size;
    const uint8_t *bytes = sim_find_bytes(p->machine, p->warp, p->lane, p->next, size);
    uint64_t value = 0;
    if (bytes)
        memcpy(&value, bytes, size);
    p->next += size;
    p->count++;
    return value;
}

static void copy_field(Printer *p, GString *conversion) {
    char *end = (char *)p->format + 1;
    int64_t value;
    if (*p->format == '*')
        value = (int32_t)take_argument(p, 4);
    else if (g_ascii_isdigit(*p->format))
        value = g_ascii_strtoll(p->format, &end, 10);
    else
        return;
    p->format = end;
    int64_t least = g_str_has_suffix(conversion->str, ".") ? 0 : -FIELD_LIMIT;
    g_string_append_printf(conversion, "%d", (int)CLAMP(value, least, FIELD_LIMIT));
}

static void print_conversion(Printer *p, GString *out) {
    g_autoptr(GString) conversion = g_string_new("%");
    while (*p->format && strchr("-+ #0", *p->format))
        g_string_append_c(conversion, *p->format++);
    copy_field(p, conversion);
    if (*p->format == '.') {
        g_string_append_c(conversion, *p->format++);
        copy_field(p, conversion);
    }
    int letters = (int)strspn(p->format, "hlzjt");
    bool wide = letters && *p->format != 'h';
    const char *size = wide ? "ll" : letters > 1 ? "hh" : letters ? "h" : "";
    p->format += letters;
    char kind = *p->format;
    if (!kind)
        return;
    p->format++;
    bool integer = strchr("diouxX", kind);
    g_string_append_printf(conversion, "%s%c", integer ? size : "", kind);
    if (integer && wide) {
        g_string_append_printf(out, conversion->str, (long long)take_argument(p, 8));
    } else if (integer || kind == 'c') {
        g_string_append_printf(out, conversion->str, (int)take_argument(p, 4));
    } else if (strchr("fFeEgGaA", kind)) {
        g_string_append_printf(out, conversion->str, sim_double(take_argument(p, 8)));
    } else if (kind == 's') {
        g_autofree char *text = sim_read_string(p->machine, p->warp, p->lane, take_argument(p, 8));
        g_string_append_printf(out, conversion->str, text);
    } else if (kind == 'p') {
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", take_argument(p, 8));
    } else {
        g_string_append(out, kind == '%' ? "%" : conversion->str);
    }
}

int sim_printf(Machine *machine, Warp *warp, int lane, uint64_t format, uint64_t arguments) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *text = sim_read_string(machine, warp, lane, format);
    Printer p = {machine, warp, lane, .next = arguments, .format = text};
    while (*p.format && out->len < TEXT_LIMIT) {
        char c = *p.format++;
        if (c == '%')
            print_conversion(&p, out);
        else
            g_string_append_c(out, c);
    }
    if (machine->launch.print)
        machine->launch.print(out->str, out->len, machine->launch.context);
    return p.count;
}
