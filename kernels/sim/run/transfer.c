// Moves the values of an access whose addresses have been checked.
#include "kernels/sim/check/undefined.h"
#include "kernels/sim/ops/ops.h"
#include "kernels/sim/trace.h"

// Over a longer stretch, it is quicker to look at each lane's own flag.
enum { SHORT_STRETCH = 1024 };

// A GPU is little-endian, as is every processor that fplab is built for.
static inline uint64_t read_value(const uint8_t *bytes, int size) {
    uint32_t word;
    if (size == sizeof word) {
        memcpy(&word, bytes, sizeof word);
        return word;
    }
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static inline size_t place_of(const Access *access, int lane, int element) {
    return lane * access->region->stride + sim_offset(access, lane) +
           (size_t)element * access->size;
}

// The callers give `size` as a constant, so that each size gets loops of its own.
static inline __attribute__((always_inline)) void gather(const Access *access, int size) {
    const Instruction *i = access->instruction;
    const Region *region = access->region;
    uint64_t start = region->address, stride = region->stride;
    for (int e = 0; e < i->elements; e++) {
        const uint8_t *bytes = region->bytes + e * size;
        Row values;
        if (access->dense && i->elements == 1 && !stride) {
            for (int lane = 0; lane < SIM_LANES; lane++)
                values[lane] = read_value(bytes + access->start + lane * size, size);
        } else if (!stride) {
#define READ(lane) read_value(bytes + (access->addresses[lane] - start), size)
            for (int lane = 0; lane < SIM_LANES; lane += 4)
                *(Quad *)(values + lane) =
                    (Quad){READ(lane), READ(lane + 1), READ(lane + 2), READ(lane + 3)};
        } else {
            for (int lane = 0; lane < SIM_LANES; lane++)
                values[lane] =
                    read_value(bytes + (access->addresses[lane] - start + lane * stride), size);
        }
        uint64_t sign = UINT64_C(1) << (8 * size - 1);
        if (i->type.kind == TYPE_SIGNED)
            for (int lane = 0; lane < SIM_LANES; lane++)
                values[lane] = (values[lane] ^ sign) - sign;
        sim_blend(access->warp->rows[i->out[e]], values, access->lanes);
    }
}

// The commonest store of all.
static inline Lanes store_words(uint8_t *restrict bytes, const uint64_t *restrict values) {
    Lanes changed = 0;
    for (int lane = 0; lane < SIM_LANES; lane++) {
        uint32_t old, word = (uint32_t)values[lane];
        memcpy(&old, bytes + lane * sizeof word, sizeof word);
        memcpy(bytes + lane * sizeof word, &word, sizeof word);
        changed |= sim_lane_bits[lane] & -(Lanes)(old != word);
    }
    return changed;
}

static inline __attribute__((always_inline)) void scatter(Access *access, int size) {
    const Instruction *i = access->instruction;
    uint8_t *bytes = access->region->bytes;
    uint64_t start = access->region->address, stride = access->region->stride;
    if (size == sizeof(uint32_t) && access->dense && i->elements == 1 && !stride) {
        access->changed = store_words(bytes + access->start, access->warp->rows[i->in[1]]);
        return;
    }
    Lanes changed = 0;
    for (int e = 0; e < i->elements; e++) {
        const uint64_t *values = access->warp->rows[i->in[e + 1]];
        FOR_LANES (lane, access->lanes) {
            uint8_t *to = bytes + (access->addresses[lane] - start + lane * stride + e * size);
            uint64_t value = sim_low_bits(values[lane], 8 * size);
            changed |= (Lanes)(read_value(to, size) != value) << lane;
            memcpy(to, &value, size);
        }
    }
    access->changed = changed;
}

static inline bool is_unset(const Access *access, int lane, int element) {
    return access->region->written && !access->instruction->parameter &&
           !sim_bit(access->region->written, place_of(access, lane, element));
}

static inline bool is_surely_set(const Access *access) {
    const Region *region = access->region;
    return !region->written || access->instruction->parameter ||
           (!region->stride && access->end - access->start <= SHORT_STRETCH &&
            sim_bits_find(region->written, access->start, access->end, false) == access->end);
}

// Tells the checks and the trace of a value that memory holds, just read or just written.
static inline void note(const Access *access, int lane, int element, Side side) {
    bool unset = side == READS && is_unset(access, lane, element);
    if (G_UNLIKELY(unset))
        sim_undefined_load(access, lane, element);
    if (G_LIKELY(!access->warp->tracer))
        return;
    const Instruction *i = access->instruction;
    uint64_t value =
        i->action == DO_STORE
            ? sim_low_bits(access->warp->rows[i->in[element + 1]][lane], 8 * access->size)
            : read_value(access->region->bytes + place_of(access, lane, element), access->size);
    sim_trace_access(access, lane, element, value,
                     side == WRITES ? TRACE_WRITE
                     : unset        ? TRACE_READ_UNSET
                                    : TRACE_READ);
}

G_GNUC_NO_INLINE static void note_all(const Access *access) {
    FOR_LANES (lane, access->lanes)
        for (int e = 0; e < access->instruction->elements; e++)
            note(access, (int)lane, e, sim_side(access));
}

G_GNUC_NO_INLINE static void update_atomically(Access *access) {
    const Instruction *i = access->instruction;
    const Region *region = access->region;
    Row *rows = access->warp->rows;
    access->changed = 0;
    FOR_LANES (lane, access->lanes) {
        size_t place = place_of(access, (int)lane, 0);
        note(access, (int)lane, 0, READS);
        uint64_t old = read_value(region->bytes + place, access->size);
        // An fp32 atomic add flushes subnormals in global memory, and keeps them in shared.
        uint64_t value = sim_combine(i->mode, i->type, region->kind == IN_GLOBAL, old,
                                     rows[i->in[1]][lane], rows[i->in[2]][lane]);
        value = sim_low_bits(value, 8 * access->size);
        memcpy(region->bytes + place, &value, access->size);
        if (region->written)
            sim_bits_fill(region->written, place, place + access->size, true);
        note(access, (int)lane, 0, WRITES);
        access->changed |= (Lanes)(value != old) << lane;
        rows[i->out[0]][lane] = old;
        access->machine->counts[access->site].atomics++;
    }
}

#define BY_SIZE(move, access)                                                                      \
    ((access)->size == 4   ? move(access, 4)                                                       \
     : (access)->size == 8 ? move(access, 8)                                                       \
     : (access)->size == 2 ? move(access, 2)                                                       \
                           : move(access, 1))

VECTORISED(sim_transfer, (Access * access), (access)) {
    SimAction action = access->instruction->action;
    if (action == DO_ATOMIC) {
        update_atomically(access);
        return;
    }
    if (action == DO_LOAD) {
        BY_SIZE(gather, access);
    } else {
        BY_SIZE(scatter, access);
        if (access->region->written)
            sim_flag_bytes(access, access->region->written);
    }
    if (access->warp->tracer || (action == DO_LOAD && !is_surely_set(access)))
        note_all(access);
}
