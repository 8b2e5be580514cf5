// Making findings and notes, and tying them to the user's lines.
#include "kernels/float/quantity.h"
#include "kernels/runtime/runtime.h"

#include <string.h>

// A finding names at most two places of its own, and two more in remarks.
enum { PLACE_LIMIT = 4 };

const char *phrase(Runtime *runtime, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(runtime->phrases, valid);
}

const char *size_phrase(Runtime *runtime, uint64_t bytes) {
    // A size this large is a negative int that has become a size_t.
    g_autofree char *count = count_text((int64_t)bytes);
    return phrase(runtime, PLURAL("%s byte", "%s bytes", (int64_t)MIN(bytes, INT64_MAX)), count);
}

SimPlace place_of(Runtime *runtime, const uint64_t *frames) {
    SimPlace place = {"", 0};
    for (int i = 0; i < PROTOCOL_FRAMES && frames[i] && !place.line; i++)
        place = executable_place(runtime->executable, frames[i] - runtime->process.base);
    return place;
}

// Findings

// What a Finding points to, while it is made.
typedef struct {
    int lines[PLACE_LIMIT];
    SimPlace places[PLACE_LIMIT];
    Remark remarks[2];
} Draft;

static void add_place(Finding *finding, SimPlace place) {
    SimFinding *found = &finding->found;
    bool known = !place.line;
    for (int i = 0; i < found->places.count; i++)
        known |= found->places.items[i].line == place.line &&
                 g_str_equal(found->places.items[i].file, place.file);
    if (known)
        return;
    found->places.items[found->places.count++] = place;
    int at = 0;
    while (at < found->lines.count && found->lines.items[at] < place.line)
        at++;
    if (at < found->lines.count && found->lines.items[at] == place.line)
        return;
    memmove(&found->lines.items[at + 1], &found->lines.items[at],
            (found->lines.count++ - at) * sizeof(int));
    found->lines.items[at] = place.line;
}

// A remark's line is among the finding's own if the mistake may be there.
static void add_remark(Finding *finding, Remark remark, bool suspect) {
    if (!remark.text || !remark.place.line)
        return;
    finding->remarks.items[finding->remarks.count++] = remark;
    if (suspect)
        add_place(finding, remark.place);
}

static void start_draft(Finding *finding, Draft *draft) {
    finding->found.lines.items = draft->lines;
    finding->found.places.items = draft->places;
    finding->remarks.items = draft->remarks;
    finding->found.lines.count = finding->found.places.count = finding->remarks.count = 0;
}

void blame_at(Runtime *runtime, SimPlace place, SimFindingKind kind, const char *message,
              const Remark remarks[2]) {
    // An order fails when the process has died, and then the failure means nothing.
    if (!runtime->process.pid && !runtime->hosted->ended)
        return;
    Draft draft;
    Finding finding = {.found = {.kind = kind, .message = message, .occurrences = 1}};
    start_draft(&finding, &draft);
    add_place(&finding, place);
    for (int i = 0; remarks && i < 2; i++)
        add_remark(&finding, remarks[i], true);
    device_add_finding(runtime->device, &finding);
    tell_findings(runtime);
}

cudaError_t blame(Runtime *runtime, SimFindingKind kind, const char *message,
                  const Remark remarks[2]) {
    blame_at(runtime, runtime->place, kind, message, remarks);
    return cudaErrorInvalidValue;
}

void tell_findings(Runtime *runtime) {
    const Findings *findings = &runtime->device->findings;
    for (; runtime->findings_told < findings->count; runtime->findings_told++)
        TELL(runtime, found, &findings->items[runtime->findings_told]);
}

// Whether a size that is given at `place` looks like a count of the elements in `wanted` bytes.
static bool counts_elements(Runtime *runtime, size_t size, SimPlace place, size_t wanted) {
    const char *line = executable_line_text(runtime->executable, place);
    return size && !(line && strstr(line, "sizeof")) &&
           (wanted == size * 2 || wanted == size * 4 || wanted == size * 8);
}

Remark remark_made(Runtime *runtime, const char *name, size_t size, SimPlace place, size_t wanted) {
    name = name ?: _("The host's buffer");
    return (Remark){place,
                    phrase(runtime,
                           counts_elements(runtime, size, place, wanted)
                               ? _("%s gets only %s here. The size is in bytes, so multiply the "
                                   "number of elements by their sizeof.")
                               : _("%s gets its %s here."),
                           name, size_phrase(runtime, size))};
}

Remark remark_freed(Runtime *runtime, const Allocation *allocation) {
    return (Remark){allocation->freed_at,
                    phrase(runtime, _("%s is freed here."), allocation->name)};
}

Remark remark_short_write(Runtime *runtime, const Allocation *allocation, size_t offset) {
    ShortWrite last = allocation->short_write;
    if (!last.size || offset < last.size)
        return (Remark){0};
    const char *text = phrase(
        runtime,
        counts_elements(runtime, last.size, last.place, allocation->size)
            ? _("%s writes only %s here, and %s has %s. The size is in bytes: is a sizeof missing?")
            : _("%s writes only %s here, and %s has %s."),
        last.call, size_phrase(runtime, last.size), allocation->name,
        size_phrase(runtime, allocation->size));
    return (Remark){last.place, text};
}

// A kernel's findings

static uint64_t argument_word(const DeviceLaunch *launch, int index) {
    uint64_t word = 0;
    memcpy(&word, launch->arguments[index],
           MIN((size_t)launch->kernel->parameters[index].size, sizeof word));
    return word;
}

// Whether a size in bytes is the same as a count that the launch is given, or a product of two.
static bool is_a_count(const DeviceLaunch *launch, size_t size) {
    const SimKernel *kernel = launch->kernel;
    bool same = false;
    for (int i = 0; i < kernel->parameter_count; i++)
        for (int j = 0; kernel->parameters[i].kind == SIM_INTEGER && j <= i; j++)
            same |= size == argument_word(launch, i) ||
                    (kernel->parameters[j].kind == SIM_INTEGER &&
                     size == argument_word(launch, i) * argument_word(launch, j));
    return same;
}

// The argument that points to the host's memory at or a little before `address`, or anywhere if
// that is 0; or -1.
static int host_argument(Runtime *runtime, const DeviceLaunch *launch, uint64_t address) {
    int nearest = -1;
    uint64_t least = UINT64_C(1) << 34;
    for (int i = 0; i < launch->kernel->parameter_count; i++) {
        const SimParameter *parameter = &launch->kernel->parameters[i];
        uint64_t word = argument_word(launch, i), distance = address ? address - word : 0;
        if (parameter->kind == SIM_POINTER && distance < least &&
            !device_buffer_at(runtime->device, word) &&
            process_load(&runtime->process, word, &(char){0}, 1)) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static bool explain_host_pointer(Runtime *runtime, Finding *finding) {
    const SimSpot *spot = finding->found.memory;
    const DeviceLaunch *launch = &runtime->launch->launch;
    bool stray = finding->found.kind == SIM_OUT_OF_BOUNDS && spot && !spot->buffer && spot->address;
    if (!stray && runtime->device->fault != DRIVER_ILLEGAL_ADDRESS)
        return false;
    int argument = host_argument(runtime, launch, stray ? spot->address : 0);
    if (argument < 0 && !(stray && process_load(&runtime->process, spot->address, &(char){0}, 1)))
        return false;
    finding->found.kind = SIM_HOST_POINTER;
    finding->found.message =
        phrase(runtime,
               _("The kernel %s follows a pointer to the host's memory, which a GPU "
                 "cannot reach. Copy the data to memory from cudaMalloc, and "
                 "pass that pointer."),
               launch->kernel->written_name);
    const char *text =
        argument < 0
            ? _("It is launched here. The pointer is inside a struct or an array that it is given.")
            : phrase(runtime, _("It is launched here, where argument %d is the host's pointer."),
                     argument + 1);
    add_remark(finding, (Remark){runtime->launch->place, text}, true);
    return true;
}

static const Allocation *allocation_of(Runtime *runtime, const SimSpot *spot) {
    return g_hash_table_lookup(runtime->on_device, GSIZE_TO_POINTER(spot->buffer))
               ?: allocation_at(runtime, spot->buffer, &(size_t){0});
}

static void explain_unwritten(Runtime *runtime, Finding *finding) {
    const SimSpot *spot = finding->found.memory;
    if (finding->found.kind != SIM_UNINITIALISED || !spot)
        return;
    const Allocation *allocation = allocation_of(runtime, spot);
    if (allocation)
        add_remark(finding, remark_short_write(runtime, allocation, spot->offset), true);
}

static void explain_overrun(Runtime *runtime, Finding *finding) {
    const SimSpot *spot = finding->found.memory;
    if (finding->found.kind != SIM_OUT_OF_BOUNDS || !spot)
        return;
    const Allocation *allocation = allocation_of(runtime, spot);
    if (allocation && allocation->freed) {
        finding->found.kind = SIM_USE_AFTER_FREE;
        add_remark(finding, remark_freed(runtime, allocation), true);
    } else if (allocation && spot->offset >= 0) {
        size_t wanted =
            is_a_count(&runtime->launch->launch, allocation->size) ? allocation->size * 4 : 0;
        add_remark(
            finding,
            remark_made(runtime, allocation->name, allocation->size, allocation->made, wanted),
            true);
    }
}

bool explain_finding(Finding *finding, void *context) {
    Runtime *runtime = context;
    // The device's owner may launch kernels of its own.
    if (!runtime->launch)
        return true;
    static Draft draft;
    SimFinding original = finding->found;
    start_draft(finding, &draft);
    for (int i = 0; i < original.places.count; i++)
        if (executable_owns(runtime->executable, original.places.items[i].file))
            add_place(finding, original.places.items[i]);
    const SimKernel *kernel = runtime->launch->launch.kernel;
    SimPlace launched = runtime->launch->place;
    // CUB's blocks order their work in ways that the race check does not follow.
    bool in_library = original.places.count && !finding->found.places.count;
    if (in_library && original.kind == SIM_RACE)
        return false;
    if (explain_host_pointer(runtime, finding))
        return true;
    if (in_library)
        finding->found.message = phrase(
            runtime, _("A library's kernel that this line launches goes wrong, in its file %s. %s"),
            strrchr(phrase(runtime, "/%s", original.places.items->file), '/') + 1,
            original.message);
    bool has_line = finding->found.places.count;
    if (!has_line)
        add_place(finding, launched);
    explain_overrun(runtime, finding);
    explain_unwritten(runtime, finding);
    if (has_line)
        add_remark(
            finding,
            (Remark){launched, phrase(runtime, _("%s is launched here."), kernel->plain_name)},
            false);
    return true;
}

// Notes

void note(Runtime *runtime, const char *kind, const char *message, const SimPlace *places,
          int count) {
    g_autofree char *key =
        count ? g_strdup_printf("%s %d %s", kind, places->line, places->file) : g_strdup(kind);
    if (g_hash_table_add(runtime->noted, g_string_chunk_insert_const(runtime->texts, key)))
        TELL(runtime, noted,
             &(HostedNote){kind, message, {(SimPlace *)places, count && places->line ? count : 0}});
}

cudaError_t refuse(Runtime *runtime, cudaError_t error, const char *why) {
    note(runtime, "failed-call", phrase(runtime, _("%s fails. %s"), runtime->call_name, why),
         &runtime->place, 1);
    return error;
}
