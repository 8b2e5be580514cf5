#include "kernels/arrays/readers.h"

#include "kernels/float/quantity.h"

#include <string.h>

bool reader_take(Array *array, GBytes *file, uint64_t offset, uint64_t size, GError **error) {
    int64_t count = array_shape_count(&array->shape);
    uint64_t room = g_bytes_get_size(file) - MIN(offset, g_bytes_get_size(file));
    if (count < 0)
        return fail(error, _("its header gives a shape that no array can have"));
    if ((uint64_t)count * array->element.size != size || size > room) {
        g_autofree char *needed = count_text(count * array->element.size);
        g_autofree char *found = count_text((int64_t)MIN(size, room));
        return fail(error,
                    _("its header promises %s bytes of values, but it holds %s; the file was cut "
                      "short, added to or damaged"),
                    needed, found);
    }
    array_store(array, g_bytes_new_from_bytes(file, size ? offset : 0, size));
    return true;
}

char *reader_list(const GPtrArray *names) {
    enum { SHOWN = 12 };
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, SHOWN + 1); i++)
        g_string_append_printf(list, "%s%.80s", i ? list_comma() : "",
                               i < SHOWN ? (const char *)names->pdata[i] : "…");
    return g_utf8_make_valid(list->str, -1);
}

int reader_choose(const GPtrArray *names, const ArrayRequest *request, GError **error) {
    for (guint i = 0; i < names->len; i++)
        if (request->tensor ? g_str_equal(request->tensor, names->pdata[i]) : names->len == 1)
            return (int)i;
    g_autofree char *list = reader_list(names);
    if (names->len == 0)
        fail(error, _("it has no numbers"));
    else if (request->tensor)
        fail(error, _("it has no tensor `%.80s`; it has %s"), request->tensor, list);
    else
        fail(error, _("it holds %u tensors; choose one with --tensor NAME: %s"), names->len, list);
    return -1;
}

bool reader_raw_element(const char *name, ArrayElement *element, GError **error) {
    *element = (ArrayElement){.big_endian = *name == '>'};
    name += *name == '>' || *name == '<';
    for (element->size = 1; element->size <= 8; element->size *= 2) {
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            element->is_signed = is_signed;
            g_autofree char *whole = array_element_name(*element);
            if (g_ascii_strcasecmp(name, whole) == 0)
                return true;
        }
    }
    if (!(element->format = format_find(name, error)))
        return false;
    element->size = element->format->width / 8;
    int width = element->format->width;
    return width == 8 || width == 16 || width == 32 || width == 64 ||
           fail(error, _("a raw element has 8, 16, 32 or 64 bits, and %s has %d"),
                element->format->name, width);
}

bool reader_refuse_pickle(GError **error) {
    return fail(error, _("this is a Python pickle, which can run code, so it is never loaded. Save "
                         "plain numbers with np.save(\"x.npy\", x.cpu().numpy()), or with "
                         "safetensors.torch.save_file, which keeps bf16 and fp8 too"));
}

bool reader_refuse_rank(GError **error) {
    return fail(error, _("an array can have at most %d axes"), ARRAY_RANK_LIMIT);
}

bool reader_refuse_count(int64_t most, GError **error) {
    g_autofree char *limit = count_text(most);
    return fail(error, _("it has more than the limit of %s numbers"), limit);
}

bool reader_refuse_size(GError **error) {
    g_autofree char *limit = bytes_text(ARRAY_MEMORY_LIMIT);
    return fail(error,
                _("a stream or a compressed array can have at most %s; a plain file, such as "
                  "np.save writes, can be larger"),
                limit);
}
