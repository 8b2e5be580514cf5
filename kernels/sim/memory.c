#include "kernels/sim/memory.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"

#include <string.h>

// The heap is as large as CUDA's by default. A number is never given to a second buffer.
enum { HEAP_BYTES = 8 << 20, NUMBERED_LIMIT = 1 << 20 };
#define PLACED_END ((uint64_t)REGION_SHARED << REGION_SHIFT)

static void drop_contents(MemoryBuffer *buffer) {
    if (!buffer->given.bytes)
        g_free(buffer->region.bytes);
    buffer->region.bytes = NULL;
    g_clear_pointer(&buffer->region.written, g_free);
}

static void buffer_free(void *pointer) {
    MemoryBuffer *buffer = pointer;
    drop_contents(buffer);
    g_free((char *)buffer->given.name);
    g_free(buffer);
}

SimMemory *sim_memory_new(void) {
    SimMemory *memory = g_new0(SimMemory, 1);
    memory->numbered = g_ptr_array_new_with_free_func(buffer_free);
    memory->placed = g_ptr_array_new_with_free_func(buffer_free);
    memory->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_rc_box_release);
    memory->limit = SIM_MEMORY_LIMIT;
    memory->heap_limit = HEAP_BYTES;
    return memory;
}

static void *buffer_copy(const void *original, G_GNUC_UNUSED void *unused) {
    MemoryBuffer *buffer = g_memdup2(original, sizeof *buffer);
    Region *region = &buffer->region;
    region->name = buffer->given.name = g_strdup(buffer->given.name);
    region->bytes =
        region->bytes ? memcpy(g_malloc(region->size + 1), region->bytes, region->size) : NULL;
    region->written = g_memdup2(region->written, (region->size / 64 + 1) * sizeof(Bits));
    buffer->given.bytes = NULL;
    return buffer;
}

static void copy_module(void *digest, void *variables, void *modules) {
    g_hash_table_insert(modules, g_strdup(digest),
                        g_rc_box_dup(g_rc_box_get_size(variables), variables));
}

SimMemory *sim_memory_copy(const SimMemory *memory) {
    SimMemory *copy = g_memdup2(memory, sizeof *memory);
    copy->numbered = g_ptr_array_copy(memory->numbered, buffer_copy, NULL);
    copy->placed = g_ptr_array_copy(memory->placed, buffer_copy, NULL);
    copy->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_rc_box_release);
    g_hash_table_foreach(memory->modules, copy_module, copy->modules);
    return copy;
}

void sim_memory_free(SimMemory *memory) {
    if (!memory)
        return;
    g_ptr_array_unref(memory->numbered);
    g_ptr_array_unref(memory->placed);
    g_hash_table_unref(memory->modules);
    g_free(memory);
}

void sim_memory_set_limit(SimMemory *memory, size_t bytes) {
    memory->limit = CLAMP(bytes, memory->total, (size_t)1 << (REGION_SHIFT - 2));
}

void sim_memory_set_heap(SimMemory *memory, size_t bytes) {
    memory->heap_limit = MAX(bytes, memory->heap);
}

static const SimBuffer *placed_at(const SimMemory *memory, guint index) {
    return &((const MemoryBuffer *)memory->placed->pdata[index])->given;
}

// An empty buffer still has its address to itself.
static uint64_t end_of(const SimBuffer *buffer) {
    return buffer->address + MAX(buffer->size, 1);
}

// The first placed buffer that ends after the address.
static guint placed_index(const SimMemory *memory, uint64_t address) {
    guint low = 0, high = memory->placed->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (end_of(placed_at(memory, middle)) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static MemoryBuffer *nearest_placed(const SimMemory *memory, uint64_t address) {
    guint next = placed_index(memory, address);
    MemoryBuffer *nearest = NULL;
    uint64_t least = UINT64_MAX;
    for (guint b = next ? next - 1 : 0; b <= next && b < memory->placed->len; b++) {
        const SimBuffer *given = placed_at(memory, b);
        uint64_t distance =
            b < next ? address - end_of(given) + 1 : given->address - MIN(given->address, address);
        if (distance <= given->margin && distance < least) {
            nearest = memory->placed->pdata[b];
            least = distance;
        }
    }
    return nearest;
}

MemoryBuffer *sim_memory_buffer(const SimMemory *memory, uint64_t address) {
    if (address < PLACED_END)
        return nearest_placed(memory, address);
    uint64_t index = (address >> REGION_SHIFT & ~REGION_CONSTANT) - REGION_BUFFERS;
    return index < memory->numbered->len ? memory->numbered->pdata[index] : NULL;
}

// Freed buffers that lie in the way are forgotten.
static bool clear_place(SimMemory *memory, const SimBuffer *wanted, GError **error) {
    guint first = placed_index(memory, wanted->address), last = first;
    bool available = wanted->address < PLACED_END && end_of(wanted) <= PLACED_END;
    while (last < memory->placed->len && placed_at(memory, last)->address < end_of(wanted))
        available &= placed_at(memory, last++)->freed;
    if (!available)
        return sim_refuse(error, SIM_ERROR_LAUNCH, _("The address of `%s` is already in use."),
                          wanted->name);
    g_ptr_array_remove_range(memory->placed, first, last - first);
    return true;
}

MemoryBuffer *sim_memory_make(SimMemory *memory, const SimBuffer *given, RegionKind kind,
                              GError **error) {
    bool fits = given->size <= memory->limit - memory->total &&
                (given->address || memory->numbered->len < NUMBERED_LIMIT);
    g_autofree uint8_t *own = fits && !given->bytes ? g_try_malloc0(given->size + 1) : NULL;
    if (!fits || (!own && !given->bytes)) {
        g_autofree char *limit = bytes_text((double)memory->limit);
        sim_refuse(error, SIM_ERROR_UNSUPPORTED,
                   _("The simulator has %s of memory, and `%s` does not fit."), limit, given->name);
        return NULL;
    }
    if (given->address && !clear_place(memory, given, error))
        return NULL;
    MemoryBuffer *buffer = g_new0(MemoryBuffer, 1);
    buffer->given = *given;
    buffer->given.name = g_strdup(given->name);
    if (given->address) {
        g_ptr_array_insert(memory->placed, (int)placed_index(memory, given->address), buffer);
    } else {
        uint64_t number = REGION_BUFFERS + memory->numbered->len;
        buffer->given.address =
            REGION_START(kind == IN_CONSTANT ? number + REGION_CONSTANT : number);
        g_ptr_array_add(memory->numbered, buffer);
    }
    buffer->region = (Region){.address = buffer->given.address,
                              .size = given->size,
                              .bytes = given->bytes ?: g_steal_pointer(&own),
                              .written = given->initialised ? NULL : sim_bits_new(given->size),
                              .name = buffer->given.name,
                              .kind = kind};
    memory->total += given->size;
    return buffer;
}

uint64_t sim_memory_place(SimMemory *memory, const SimBuffer *given, GError **error) {
    const MemoryBuffer *buffer = sim_memory_make(memory, given, IN_GLOBAL, error);
    return buffer ? buffer->given.address : 0;
}

bool sim_memory_remove(SimMemory *memory, uint64_t address) {
    MemoryBuffer *buffer = sim_memory_buffer(memory, address);
    if (!buffer || buffer->given.freed || address != buffer->given.address)
        return false;
    memory->heap -= buffer->on_heap ? buffer->given.size : 0;
    memory->total -= buffer->given.size;
    buffer->given.freed = true;
    buffer->region.size = 0;
    drop_contents(buffer);
    return true;
}

// The live buffer that an address is in, or at the very end of.
static Region *region_at(const SimMemory *memory, uint64_t address, size_t *offset) {
    MemoryBuffer *buffer = sim_memory_buffer(memory, address);
    *offset = buffer ? address - buffer->given.address : 0;
    return buffer && !buffer->given.freed && *offset <= buffer->given.size ? &buffer->region : NULL;
}

void *sim_memory_bytes(SimMemory *memory, uint64_t address) {
    size_t offset;
    const Region *region = region_at(memory, address, &offset);
    return region ? region->bytes + offset : NULL;
}

void sim_memory_mark(SimMemory *memory, uint64_t address, size_t size, bool written) {
    size_t offset;
    Region *region = region_at(memory, address, &offset);
    if (!region)
        return;
    size = MIN(size, region->size - offset);
    if (written && (size == region->size || !region->written)) {
        g_clear_pointer(&region->written, g_free);
        return;
    }
    if (!region->written) {
        region->written = sim_bits_new(region->size);
        sim_bits_fill(region->written, 0, region->size, true);
    }
    sim_bits_fill(region->written, offset, offset + size, written);
}

size_t sim_memory_first(const SimMemory *memory, uint64_t address, size_t size, bool written) {
    size_t offset;
    const Region *region = region_at(memory, address, &offset);
    if (!region || size > region->size - offset)
        return written ? size : 0;
    if (!region->written)
        return written ? 0 : size;
    return sim_bits_find(region->written, offset, offset + size, written) - offset;
}

uint64_t sim_memory_allocate(SimMemory *memory, uint64_t size) {
    SimBuffer given = {.name = "heap", .size = MAX(size, 1)};
    bool fits = given.size <= memory->heap_limit - memory->heap;
    MemoryBuffer *buffer = fits ? sim_memory_make(memory, &given, IN_GLOBAL, NULL) : NULL;
    if (!buffer)
        return 0;
    buffer->on_heap = true;
    memory->heap += given.size;
    return buffer->given.address;
}

bool sim_memory_release(SimMemory *memory, uint64_t address) {
    const MemoryBuffer *buffer = sim_memory_buffer(memory, address);
    return buffer && buffer->on_heap ? sim_memory_remove(memory, address) : address == 0;
}
