#include "kernels/runtime/copy_checks.h"

#include "kernels/float/quantity.h"

// A shorter stretch of unwritten bytes is taken for the padding of a struct if it comes again, or
// is in a library's buffer.
enum { PADDING = 16 };

size_t copy_reach(const Copy *copy, const End *end) {
    size_t size;
    return g_size_checked_mul(&size, end->pitch, copy->height - 1) &&
                   g_size_checked_add(&size, size, copy->width)
               ? size
               : SIZE_MAX;
}

static cudaError_t blame_length(Runtime *runtime, const Copy *copy, const End *end,
                                const char *name, size_t size, size_t offset, SimPlace made) {
    const char *call = runtime->call_name, *length = size_phrase(runtime, copy_reach(copy, end));
    const char *room = size_phrase(runtime, size), *start = size_phrase(runtime, offset);
    const char *what = name ?: _("the host's buffer");
    bool writes = end == &copy->to;
    const char *message =
        offset ? phrase(runtime,
                        writes ? _("%s would write %s, starting %s into %s, which has only %s.")
                               : _("%s would read %s, starting %s into %s, which has only %s."),
                        call, length, start, what, room)
               : phrase(runtime,
                        writes ? _("%s would write %s to %s, which has only %s.")
                               : _("%s would read %s from %s, which has only %s."),
                        call, length, what, room);
    return blame(runtime, SIM_BAD_COPY, message,
                 REMARKS(remark_made(runtime, name, size, made, copy_reach(copy, end))));
}

// CUDA cannot know the size of the host's memory. It would damage the program, so it is refused.
static cudaError_t check_host_end(Runtime *runtime, const Copy *copy, const End *end) {
    Request block = {0};
    SimRange range;
    uint64_t in_file = end->address - runtime->process.base;
    const char *variable = executable_variable_at(runtime->executable, in_file, &range);
    if (variable && copy_reach(copy, end) > range.end - in_file)
        return blame_length(runtime, copy, end, NULL, range.end - range.start,
                            in_file - range.start, (SimPlace){0});
    uint64_t start =
        variable ? 0
                 : process_order(&runtime->process,
                                 (Order){.kind = ORDER_BLOCK, .address = end->address}, &block);
    size_t size = block.words[BLOCK_SIZE], offset = end->address - start;
    if (!start || (offset <= size && copy_reach(copy, end) <= size - offset))
        return cudaSuccess;
    if (!block.words[BLOCK_ON_STACK])
        return blame_length(runtime, copy, end, NULL, size, offset,
                            place_of(runtime, block.frames));
    return blame(
        runtime, SIM_BAD_COPY,
        phrase(
            runtime,
            _("%s is told to copy %s, but the host's pointer is to a local variable that is smaller than that."),
            runtime->call_name, size_phrase(runtime, copy_reach(copy, end))),
        NULL);
}

cudaError_t copy_check_end(Runtime *runtime, const Copy *copy, const End *end) {
    const Allocation *allocation = end->allocation;
    if (!allocation)
        return check_host_end(runtime, copy, end);
    if (allocation->freed)
        return blame(runtime, SIM_USE_AFTER_FREE,
                     phrase(runtime, _("%s uses %s after it has been freed."), runtime->call_name,
                            allocation->name),
                     REMARKS(remark_freed(runtime, allocation)));
    if (end->offset > allocation->size || copy_reach(copy, end) > allocation->size - end->offset)
        return blame_length(runtime, copy, end, allocation->name, allocation->size, end->offset,
                            allocation->made);
    return cudaSuccess;
}

cudaError_t copy_locate(Runtime *runtime, const Copy *copy, End *end) {
    if (copy->height > 1 && end->pitch < copy->width) {
        blame(runtime, SIM_BAD_COPY,
              phrase(runtime,
                     _("%s is given rows of %s, and a pitch of only %s. Both are in bytes."),
                     runtime->call_name, size_phrase(runtime, copy->width),
                     size_phrase(runtime, end->pitch)),
              NULL);
        return cudaErrorInvalidPitchValue;
    }
    if (end->allocation)
        return cudaSuccess;
    if (!end->address)
        return blame(runtime, SIM_BAD_COPY,
                     phrase(runtime,
                            end == &copy->to
                                ? _("The destination of %s is a null pointer. Was it allocated?")
                                : _("The source of %s is a null pointer. Was it allocated?"),
                            runtime->call_name),
                     NULL);
    end->allocation = allocation_at(runtime, end->address, &end->offset);
    // The driver chose a GPU's addresses in this process, so the program may have the same one.
    if (runtime->device->gpu && is_on_device(end) &&
        process_load(&runtime->process, end->address, &(char){0}, 1))
        end->allocation = NULL;
    return cudaSuccess;
}

cudaError_t copy_check_direction(Runtime *runtime, const Copy *copy, unsigned kind) {
    static const char *const names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    bool to_fits =
        kind & cudaMemcpyHostToDevice ? copy->to.allocation != NULL : !is_on_device(&copy->to);
    bool from_fits =
        kind & cudaMemcpyDeviceToHost ? copy->from.allocation != NULL : !is_on_device(&copy->from);
    if (kind == cudaMemcpyDefault || (to_fits && from_fits))
        return cudaSuccess;
    unsigned actual = is_on_device(&copy->to) * cudaMemcpyHostToDevice +
                      is_on_device(&copy->from) * cudaMemcpyDeviceToHost;
    const char *call = runtime->call_name;
    const char *message =
        actual == cudaMemcpyHostToHost
            ? phrase(
                  runtime,
                  _("%s is told %s, but neither pointer is the device's. Check that the "
                    "device's one comes from cudaMalloc, and has no & in front. A __device__ "
                    "or __constant__ variable needs cudaMemcpyToSymbol or cudaMemcpyFromSymbol."),
                  call, names[kind])
            : phrase(runtime,
                     _("%s is told %s, but its pointers make it %s. The destination comes "
                       "first, and then the source."),
                     call, names[kind], names[actual]);
    blame(runtime, SIM_BAD_COPY, message, NULL);
    // The result is undefined, but today's CUDA refuses only host memory in the device's place.
    bool refused = (!to_fits && !copy->to.allocation) || (!from_fits && !copy->from.allocation);
    return refused ? cudaErrorInvalidValue : cudaSuccess;
}

void copy_note_unwritten(Runtime *runtime, const Copy *copy) {
    const Allocation *source = copy->from.allocation;
    const Device *device = runtime->device;
    for (size_t row = 0; row < copy->height && !device->stopped && !device->settings.skip_kernels;
         row++) {
        size_t offset = copy->from.offset + row * copy->from.pitch, size = copy->width;
        uint64_t start = source->on_device + offset;
        size_t gap = device_first(device, start, size, false);
        if (gap == size)
            continue;
        size_t length = device_first(device, start + gap, size - gap, true),
               rest = size - gap - length;
        if (length < PADDING &&
            (source->unnamed || device_first(device, start + gap + length, rest, false) < rest))
            return;
        g_autofree char *first = count_text((int64_t)(offset + gap)),
                        *last = count_text((int64_t)(offset + gap + length - 1));
        note(
            runtime, "never-written",
            length == source->size
                ? phrase(runtime,
                         _("%s is copied to the host, but nothing has ever written to it."),
                         source->name)
                : phrase(
                      runtime,
                      _("Bytes %s to %s of %s are copied to the host, but nothing has ever written them."),
                      first, last, source->name),
            &runtime->place, 1);
        Remark cause = remark_short_write(runtime, source, offset + gap);
        if (cause.place.line)
            note(runtime, "never-written", cause.text, &cause.place, 1);
        return;
    }
}
