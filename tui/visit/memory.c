#include "tui/visit/memory.h"

#include "tui/course/watch.h"

void memory_clear_news(StepMemory *memory) {
    json_decref(memory->news.inputs);
    g_free(memory->news.option);
    memory->news = (StepNews){0};
}

void memory_clear(StepMemory *memory) {
    memory_clear_news(memory);
    json_object_clear(memory->inputs);
    json_decref(memory->readable);
    json_decref(memory->untyped);
    json_decref(memory->unsolved);
    memory_set_answer(memory, NULL);
    g_free(memory->missed);
    g_free(memory->draft);
    *memory = (StepMemory){.inputs = memory->inputs};
}

static void free_memory(void *data) {
    StepMemory *memory = data;
    memory_clear(memory);
    json_decref(memory->inputs);
    g_free(memory);
}

GHashTable *memories_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_memory);
}

StepMemory *memories_get(GHashTable *memories, const char *step) {
    StepMemory *memory = g_hash_table_lookup(memories, step);
    if (!memory) {
        memory = g_new0(StepMemory, 1);
        memory->inputs = json_object();
        g_hash_table_insert(memories, g_strdup(step), memory);
    }
    return memory;
}

void memories_rename(GHashTable *memories, const char *from, const char *to) {
    gpointer name, memory;
    if (!g_hash_table_steal_extended(memories, from, &name, &memory))
        return;
    g_hash_table_replace(memories, g_strdup(to), memory);
    g_free(name);
}

void memory_set_answer(StepMemory *memory, const char *answer) {
    char *valid = answer ? g_utf8_make_valid(answer, -1) : NULL;
    g_free(memory->answer);
    memory->answer = valid;
    g_clear_pointer(&memory->own_file, g_free);
    g_clear_pointer(&memory->own_revision, g_free);
}

void memory_set_own_file(StepMemory *memory, const char *path) {
    char *copy = g_strdup(path);
    memory_set_answer(memory, NULL);
    memory->own_file = copy;
    memory->own_revision = watch_file(copy);
}

void memory_set_draft(StepMemory *memory, const char *draft) {
    g_free(memory->draft);
    memory->draft = g_strdup(draft);
}

void memory_give_up(StepMemory *memory, const char *missed) {
    g_free(memory->missed);
    memory->missed = g_strdup(missed);
    memory->gave_up = true;
    memory->handed_in = false;
    memory_set_draft(memory, NULL);
    memory_keep_inputs(memory, &memory->unsolved);
}

const char *memory_typed(const StepMemory *memory) {
    const char *typed = memory->draft ? memory->draft : memory->answer;
    return typed ? typed : "";
}

void memory_keep_inputs(const StepMemory *memory, json_t **kept) {
    json_decref(*kept);
    *kept = json_copy(memory->inputs);
}

void memory_set_inputs(StepMemory *memory, const json_t *inputs) {
    json_object_clear(memory->inputs);
    json_object_update(memory->inputs, (json_t *)inputs);
}
