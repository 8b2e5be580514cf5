#include "tui/progress/document.h"

#include "tui/progress/version_1.h"

typedef struct {
    double version;
} Header;

static const Codec header_codec = OPEN_RECORD(Header, FIELD(Header, version, .required = true));

json_t *document_new(void) {
    return json_pack("{si}", "version", RECORD_VERSION);
}

DocumentVerdict document_parse(const char *text, size_t size, json_t **document) {
    g_autoptr(json_t) parsed = json_loadb(text, size, 0, NULL);
    g_autodecoded Header *header = decode(&header_codec, parsed, NULL);
    if (header && header->version > RECORD_VERSION)
        return DOCUMENT_NEWER;
    bool migrated = header && header->version == 1 && version_1_migrate(parsed);
    g_autodecoded StudentRecord *student = decode(&student_record_codec, parsed, NULL);
    if (!student || !(migrated || (header && header->version == RECORD_VERSION)))
        return DOCUMENT_DAMAGED;
    *document = g_steal_pointer(&parsed);
    return migrated ? DOCUMENT_MIGRATED : DOCUMENT_FINE;
}

char *document_text(const json_t *document) {
    return g_string_free(data_line(document), false);
}

json_t *document_path(RecordKey key) {
    const char *levels[][2] = {{"courses", key.course},
                               {"lessons", key.lesson},
                               {"steps", key.step},
                               {"practice", key.topic}};
    json_t *path = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        for (int part = 0; levels[i][1] && part < 2; part++)
            json_array_append_new(path, data_from_text(levels[i][part]));
    return path;
}

static const char *name_at(const json_t *path, size_t index) {
    return json_string_value(json_array_get(path, index));
}

json_t *document_get(const json_t *document, const json_t *path) {
    for (size_t i = 0; i < json_array_size(path); i++)
        document = json_object_get(document, name_at(path, i));
    return (json_t *)document;
}

void document_set(json_t *document, const json_t *path, const json_t *value) {
    size_t last = json_array_size(path) - 1;
    for (size_t i = 0; i < last; i++) {
        if (!json_is_object(json_object_get(document, name_at(path, i))))
            json_object_set_new(document, name_at(path, i), json_object());
        document = json_object_get(document, name_at(path, i));
    }
    if (json_is_null(value))
        json_object_del(document, name_at(path, last));
    else
        json_object_set_new(document, name_at(path, last), json_deep_copy(value));
}
