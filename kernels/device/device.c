#include "kernels/base/language.h"
#include "kernels/device/address_tree.h"
#include "kernels/device/backend.h"

enum { OUTPUT_LIMIT = 1 << 16 };

static void module_free(void *pointer) {
    DeviceModule *module = pointer;
    if (module->on_gpu)
        driver.module_unload(module->on_gpu);
    sim_module_free(module->parsed);
    g_free(module->ptx);
    g_free(module);
}

// `setback` is why the GPU was passed over, or NULL.
static Device *new_device(const DeviceSettings *settings, const Gpu *gpu, const GError *setback) {
    DeviceState *state = g_new(DeviceState, 1);
    *state = (DeviceState){.backend = gpu ? &gpu_backend : &simulator_backend,
                           .buffers = address_tree_new(g_free),
                           .modules = g_ptr_array_new_with_free_func(module_free),
                           .decoded = g_ptr_array_new_with_free_func((GDestroyNotify)decoded_free),
                           .functions = g_hash_table_new(NULL, NULL),
                           .memory = gpu ? NULL : sim_memory_new()};
    // Having no GPU is ordinary, and needs no notice.
    if (setback && !g_error_matches(setback, DRIVER_ERROR, DRIVER_NO_DEVICE))
        state->notice = g_strdup_printf(_("%s The simulator was used instead."), setback->message);
    Device *device = g_new(Device, 1);
    *device = (Device){*settings, gpu, .output = g_string_new(NULL), .state = state};
    device->settings.budget = settings->budget ?: SIM_DEFAULT_BUDGET;
    device->settings.memory_limit = settings->memory_limit ?: SIM_MEMORY_LIMIT;
    if (!gpu)
        sim_memory_set_limit(state->memory, device->settings.memory_limit);
    return device;
}

static bool settle_choice(DeviceSettings *settings, GError **error) {
    if (settings->trace && settings->choice == DEVICE_GPU)
        return fail(error, _("Only the simulator can trace lanes."));
    if (settings->trace)
        settings->choice = DEVICE_SIM;
    const char *wanted = g_getenv("FPLAB_DEVICE");
    if (settings->choice != DEVICE_AUTO || !wanted || !*wanted)
        return true;
    for (; device_choice_codec.names[settings->choice]; settings->choice++)
        if (g_ascii_strcasecmp(device_choice_codec.names[settings->choice], wanted) == 0)
            return true;
    return fail(error, _("FPLAB_DEVICE is `%.40s`, but it must be auto, gpu or sim."), wanted);
}

Device *device_open(const DeviceSettings *settings, GError **error) {
    DeviceSettings settled = *settings;
    if (!settle_choice(&settled, error))
        return NULL;
    g_autoptr(GError) setback = NULL;
    const Gpu *gpu = settled.choice == DEVICE_SIM ? NULL : gpu_open(&setback);
    if (gpu || settled.choice != DEVICE_GPU)
        return new_device(&settled, gpu, setback);
    fail(error, _("%s The simulator (device `sim`) needs no GPU."), setback->message);
    return NULL;
}

void device_free(Device *device) {
    if (!device)
        return;
    DeviceState *state = device->state;
    for (GTreeNode *node; (node = g_tree_node_first(state->buffers));)
        device_remove(device, ((DeviceBuffer *)g_tree_node_value(node))->address);
    g_tree_unref(state->buffers);
    sim_result_free(device->result);
    g_ptr_array_unref(state->modules);
    g_ptr_array_unref(state->decoded);
    g_hash_table_unref(state->functions);
    sim_memory_free(state->memory);
    json_decref(state->trace);
    g_free(state->notice);
    g_free(state);
    g_string_free(device->output, true);
    g_free(device->findings.items);
    g_free(device);
}

// What the watchdog stopped would take the simulator far longer.
static bool gives_way(const Device *device, const GError *setback) {
    if (!device->gpu || device->settings.choice != DEVICE_AUTO)
        return false;
    return device->state->outmatched ||
           (setback->domain == DRIVER_ERROR && setback->code != DRIVER_WATCHDOG &&
            (device->settings.known_good || setback->code == DRIVER_OUT_OF_MEMORY ||
             setback->code == DRIVER_NO_COMPILER));
}

void *device_run(const DeviceSettings *settings, DeviceWork work, void *data, GError **error) {
    g_autoptr(Device) device = device_open(settings, error);
    if (!device)
        return NULL;
    g_autoptr(GError) setback = NULL, failure = NULL;
    void *result = work(device, data, &setback);
    if (result)
        return result;
    if (!gives_way(device, setback)) {
        g_propagate_error(error, g_steal_pointer(&setback));
        return NULL;
    }
    device_free(device);
    device = new_device(settings, NULL, setback);
    result = work(device, data, &failure);
    if (!result)
        fail(error, _("%s The simulator was tried too. %s"), setback->message, failure->message);
    return result;
}

const SimModule *device_load(Device *device, const char *ptx, GError **error) {
    GPtrArray *modules = device->state->modules;
    for (unsigned i = 0; i < modules->len; i++) {
        const DeviceModule *known = modules->pdata[i];
        if (g_str_equal(known->ptx, ptx))
            return known->parsed;
    }
    SimModule *parsed =
        sim_module_parse_files(ptx, device->tenant.owns, device->tenant.context, error);
    if (!parsed)
        return NULL;
    DeviceModule module = {g_strdup(ptx), parsed, .prints = strstr(ptx, "vprintf") != NULL};
    g_ptr_array_add(modules, g_memdup2(&module, sizeof module));
    return parsed;
}

bool device_launch(Device *device, const DeviceLaunch *launches, int count, GError **error) {
    for (int i = 0; i < count; i++) {
        const SimKernel *kernel = launches[i].kernel;
        if (kernel->refusal && kernel->refusal_code == SIM_ERROR_INVALID) {
            g_set_error_literal(error, SIM_ERROR, SIM_ERROR_INVALID, kernel->refusal);
            return false;
        }
    }
    g_clear_pointer(&device->result, sim_result_free);
    return device->stopped || device->settings.skip_kernels ||
           device->state->backend->launch(device, launches, count, error);
}

void device_note_running(const Device *device, bool running) {
    const DeviceWatcher *watcher = &device->settings.watcher;
    if (watcher->running)
        watcher->running(running, watcher->context);
}

void device_note_output(const char *text, size_t length, void *context) {
    Device *device = context;
    if (device->tenant.print)
        device->tenant.print(text, length, device->tenant.context);
    if (device->output->len >= OUTPUT_LIMIT)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(length, OUTPUT_LIMIT));
    g_string_append(device->output, valid);
    if (device->output->len >= OUTPUT_LIMIT)
        g_string_append_printf(device->output, "\n%s\n",
                               _("Only the first 64 KiB of output are kept."));
}

void device_note_finding(Device *device, const SimFinding *found) {
    Finding finding = {.found = *found};
    if (!device->tenant.explain || device->tenant.explain(&finding, device->tenant.context))
        device_add_finding(device, &finding);
}

static const char *file_of(const SimFinding *finding) {
    return finding->places.count ? finding->places.items[0].file : NULL;
}

static bool is_repeat(const SimFinding *a, const SimFinding *b) {
    bool same = a->kind == b->kind && a->lines.count == b->lines.count &&
                !g_strcmp0(file_of(a), file_of(b));
    for (int i = 0; same && i < a->lines.count; i++)
        same = a->lines.items[i] == b->lines.items[i];
    return same;
}

void device_add_finding(Device *device, const Finding *finding) {
    Findings *findings = &device->findings;
    for (int i = 0; i < findings->count; i++)
        if (is_repeat(&findings->items[i].found, &finding->found))
            return;
    // The codec knows all that a finding points to, so it makes the copy.
    Finding stamped = *finding;
    stamped.input = device->input;
    g_autoptr(json_t) json = encode(&finding_codec, &stamped);
    Finding *copy = decode(&finding_codec, json, NULL);
    g_ptr_array_add(device->state->decoded, copy);
    findings->items = g_renew(Finding, findings->items, findings->count + 1);
    findings->items[findings->count++] = *copy;
}

RunReport device_report(const Device *device) {
    const DeviceState *state = device->state;
    const Gpu *gpu = device->gpu;
    return (RunReport){.place = {.device = gpu ? DEVICE_GPU : DEVICE_SIM,
                                 .label = gpu ? gpu->name : _("simulator"),
                                 .notice = state->notice,
                                 .schedule = device->settings.schedule},
                       .finished = !device->stopped,
                       .findings = device->findings,
                       .races = {!gpu && !state->races_missed, device->findings},
                       .counts = gpu ? NULL : &device->counts,
                       .output = gpu && !device->output->len ? NULL : device->output->str,
                       .trace = state->trace};
}
