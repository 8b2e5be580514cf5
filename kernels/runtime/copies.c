// cudaMemcpy, cudaMemset and their kin. Every one is a rectangle of `height` rows.
#include "kernels/runtime/copy_checks.h"

#include <string.h>

enum { ROWS_FOLLOWED = 1 << 16 };

// Moving

// Moves `rows` pieces between one end and the window.
static bool move(Runtime *runtime, const End *end, size_t start, size_t size, size_t rows,
                 bool writes) {
    const Allocation *allocation = end->allocation;
    if (!allocation || allocation->origin == FROM_REGISTERING) {
        uint64_t address = allocation ? allocation->address + end->offset : end->address;
        return process_order(
            &runtime->process,
            (Order){writes ? ORDER_WRITE : ORDER_READ, address + start, size, rows, end->pitch},
            NULL);
    }
    GError *error = NULL;
    gint64 began = g_get_monotonic_time();
    for (size_t row = 0; row < rows && !error; row++) {
        uint8_t *packed = runtime->process.window + row * size;
        size_t offset = end->offset + start + row * end->pitch;
        if (allocation->bytes)
            memcpy(writes ? allocation->bytes + offset : packed,
                   writes ? packed : allocation->bytes + offset, size);
        else if (writes)
            device_write(runtime->device, allocation->on_device + offset, packed, size, true,
                         &error);
        else
            device_read(runtime->device, allocation->on_device + offset, packed, size, &error);
    }
    stream_spend(runtime, (double)(g_get_monotonic_time() - began));
    if (error)
        give_up(runtime, error);
    return true;
}

static cudaError_t blame_unreachable(Runtime *runtime, const Copy *copy, const End *end) {
    return blame(
        runtime, SIM_BAD_COPY,
        phrase(
            runtime,
            end == &copy->to
                ? _("%s cannot write %s to its destination, and would crash. Check that pointer, and the size of its memory.")
                : _("%s cannot read %s from its source, and would crash. Check that pointer, and the size of its memory."),
            runtime->call_name, size_phrase(runtime, copy_reach(copy, end))),
        NULL);
}

// With no source, the window is filled with `byte`.
static cudaError_t move_through_window(Runtime *runtime, const Copy *copy, uint8_t byte) {
    size_t piece = MIN(copy->width, PROTOCOL_WINDOW), rows_at_once = PROTOCOL_WINDOW / piece;
    for (size_t row = 0; row < copy->height; row += rows_at_once) {
        size_t rows = MIN(rows_at_once, copy->height - row);
        for (size_t column = 0; column < copy->width; column += piece) {
            size_t size = MIN(piece, copy->width - column);
            if (!copy->from.address)
                memset(runtime->process.window, byte, size * rows);
            else if (!move(runtime, &copy->from, row * copy->from.pitch + column, size, rows,
                           false))
                return blame_unreachable(runtime, copy, &copy->from);
            if (!move(runtime, &copy->to, row * copy->to.pitch + column, size, rows, true))
                return blame_unreachable(runtime, copy, &copy->to);
        }
    }
    return cudaSuccess;
}

static cudaError_t move_on_device(Runtime *runtime, const Copy *copy, uint8_t byte) {
    GError *error = NULL;
    gint64 began = g_get_monotonic_time();
    for (size_t row = 0; row < copy->height && !error; row++) {
        const End *from = &copy->from;
        uint64_t to = copy->to.allocation->on_device + copy->to.offset + row * copy->to.pitch;
        if (from->address)
            device_copy(runtime->device, to,
                        from->allocation->on_device + from->offset + row * from->pitch, copy->width,
                        &error);
        else
            device_fill(runtime->device, to, byte, copy->width, &error);
    }
    stream_spend(runtime, (double)(g_get_monotonic_time() - began));
    return error ? give_up(runtime, error) : cudaSuccess;
}

static void record_use(Runtime *runtime, const Copy *copy, const End *end) {
    if (!end->allocation || !ordering_matters(runtime) || copy->height > ROWS_FOLLOWED)
        return;
    g_autofree SimRange *rows = g_new(SimRange, copy->height);
    for (size_t row = 0; row < copy->height; row++)
        rows[row] = (SimRange){end->offset + row * end->pitch,
                               end->offset + row * end->pitch + copy->width};
    SimFootprint footprint = {.read = {rows, end == &copy->from ? (int)copy->height : 0},
                              .written = {rows, end == &copy->to ? (int)copy->height : 0}};
    ordering_use(runtime, copy->stream, end->allocation, &footprint, NULL);
}

// A plain call returns early only if it stays within the device's memory. An asynchronous one waits
// only if it writes to the host's ordinary memory, or stays within the host's.
static bool host_waits(const Copy *copy) {
    bool from_device = !copy->from.address || is_on_device(&copy->from);
    if (!copy->asynchronous)
        return !(from_device && is_on_device(&copy->to));
    bool to_host = !is_on_device(&copy->to) &&
                   !(copy->to.allocation && copy->to.allocation->memory == HOSTED_MANAGED);
    bool from_host =
        !from_device && !(copy->from.allocation && copy->from.allocation->memory == HOSTED_MANAGED);
    return !copy->to.allocation || (to_host && from_host);
}

static uint64_t device_address(const End *end) {
    return end->allocation ? end->allocation->on_device + end->offset : 0;
}

static void remember_write(Runtime *runtime, const Copy *copy) {
    Allocation *allocation = copy->to.allocation;
    if (!allocation)
        return;
    bool is_short = !copy->to.offset && copy->height == 1 && copy->width < allocation->size;
    allocation->short_write =
        (ShortWrite){is_short ? copy->width : 0, runtime->call_name, runtime->place};
}

static cudaError_t carry_out(Runtime *runtime, Copy *copy, uint8_t byte) {
    bool fills = !copy->from.address;
    if (copy->to.pitch == copy->width && (fills || copy->from.pitch == copy->width) &&
        copy_reach(copy, &copy->to) < SIZE_MAX) {
        copy->width *= copy->height;
        copy->height = 1;
    }
    stream_advance(runtime, copy->stream);
    record_use(runtime, copy, &copy->from);
    record_use(runtime, copy, &copy->to);
    remember_write(runtime, copy);
    if (runtime->fault)
        return host_waits(copy) ? stream_wait(runtime, copy->stream) : cudaSuccess;
    if (is_on_device(&copy->from) && !is_on_device(&copy->to))
        copy_note_unwritten(runtime, copy);
    bool on_device = is_on_device(&copy->to) && (fills || is_on_device(&copy->from));
    cudaError_t status = (on_device ? move_on_device : move_through_window)(runtime, copy, byte);
    if (host_waits(copy))
        stream_wait(runtime, copy->stream);
    if (status == cudaSuccess)
        TELL(runtime, copied,
             &(HostedCopy){device_address(&copy->to), device_address(&copy->from),
                           copy->width * copy->height, fills, runtime->place});
    return status;
}

// Calls

// `stream` is the word that holds the stream if this is the call's asynchronous form.
static bool choose_stream(Runtime *runtime, Copy *copy, uint64_t stream) {
    copy->asynchronous = g_str_has_suffix(runtime->call_name, "Async");
    return (copy->stream = stream_find(runtime, copy->asynchronous ? stream : 0));
}

static cudaError_t blame_kind(Runtime *runtime) {
    blame(
        runtime, SIM_BAD_COPY,
        phrase(runtime,
               _("%s is given a direction that it cannot take. Check the order of its arguments."),
               runtime->call_name),
        NULL);
    return cudaErrorInvalidMemcpyDirection;
}

static cudaError_t copy_rows(Runtime *runtime, Copy copy, unsigned kind, uint64_t stream) {
    if (kind > cudaMemcpyDefault)
        return blame_kind(runtime);
    if (!choose_stream(runtime, &copy, stream))
        return cudaErrorInvalidResourceHandle;
    if (!copy.width || !copy.height)
        return cudaSuccess;
    return copy_locate(runtime, &copy, &copy.to) ?: copy_locate(runtime, &copy, &copy.from)
        ?: copy_check_direction(runtime, &copy, kind) ?: copy_check_end(runtime, &copy, &copy.to)
        ?: copy_check_end(runtime, &copy, &copy.from) ?: carry_out(runtime, &copy, 0);
}

static cudaError_t fill_rows(Runtime *runtime, Copy copy, uint8_t byte, uint64_t stream) {
    if (!choose_stream(runtime, &copy, stream))
        return cudaErrorInvalidResourceHandle;
    if (!copy.width || !copy.height)
        return cudaSuccess;
    if (copy_locate(runtime, &copy, &copy.to))
        return cudaErrorInvalidValue;
    if (!copy.to.allocation)
        return blame(
            runtime, SIM_BAD_COPY,
            phrase(
                runtime,
                _("%s is given a pointer that is not the device's. For the host's memory, use memset."),
                runtime->call_name),
            NULL);
    return copy_check_end(runtime, &copy, &copy.to) ?: carry_out(runtime, &copy, byte);
}

static Copy one_row(End to, End from, size_t size) {
    return (Copy){.to = to, .from = from, .width = size, .height = 1};
}

int64_t serve_copy(Runtime *runtime, const uint64_t *words) {
    return copy_rows(runtime,
                     one_row((End){.address = words[0]}, (End){.address = words[1]}, words[2]),
                     words[3], words[4]);
}

int64_t serve_copy_rows(Runtime *runtime, const uint64_t *words) {
    Copy copy = {
        {words[0], .pitch = words[1]}, {words[2], .pitch = words[3]}, words[4], .height = words[5]};
    return copy_rows(runtime, copy, words[6], words[7]);
}

int64_t serve_fill(Runtime *runtime, const uint64_t *words) {
    return fill_rows(runtime, one_row((End){.address = words[0]}, (End){0}, words[2]), words[1],
                     words[3]);
}

int64_t serve_fill_rows(Runtime *runtime, const uint64_t *words) {
    return fill_rows(runtime,
                     (Copy){{words[0], .pitch = words[1]}, .width = words[3], .height = words[4]},
                     words[2], words[5]);
}

static cudaError_t blame_symbol(Runtime *runtime) {
    if (!runtime->failure)
        blame(
            runtime, SIM_BAD_COPY,
            phrase(
                runtime,
                _("%s needs a __device__ or __constant__ variable itself, with no & and no quotes. For memory from cudaMalloc, use cudaMemcpy."),
                runtime->call_name),
            NULL);
    return cudaErrorInvalidSymbol;
}

int64_t serve_copy_symbol(Runtime *runtime, const uint64_t *words) {
    bool inward =
        runtime->call == CALL_cudaMemcpyToSymbol || runtime->call == CALL_cudaMemcpyToSymbolAsync;
    uint64_t symbol = words[!inward];
    End variable = {symbol, 0, variable_at(runtime, symbol), words[3]},
        other = {.address = words[inward]};
    unsigned kind = words[4];
    if (!variable.allocation)
        return blame_symbol(runtime);
    if (kind != cudaMemcpyDefault &&
        !(kind & (inward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost)))
        return blame_kind(runtime);
    return copy_rows(
        runtime, inward ? one_row(variable, other, words[2]) : one_row(other, variable, words[2]),
        kind, words[5]);
}

int64_t serve_about_symbol(Runtime *runtime, const uint64_t *words) {
    const Allocation *variable = variable_at(runtime, words[1]);
    if (!variable)
        return blame_symbol(runtime);
    return GIVE(runtime, words[0], uint64_t,
                runtime->call == CALL_cudaGetSymbolSize ? variable->size : variable->address);
}
