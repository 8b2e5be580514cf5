// A decoded PTX instruction. Every operand is a row: one 64-bit value for each lane of a warp.
// Constants and special registers are rows too, so running an instruction never asks which it has.
// The bits above a value's width are unspecified: whoever reads a row cuts it to size.
#pragma once

#include "kernels/float/format.h"
#include "kernels/sim/sim.h"

typedef uint64_t Row[SIM_LANES];
typedef uint32_t Lanes; // bit n is lane n
#define ALL_LANES UINT32_MAX
#define LANE(n) ((Lanes)1 << (n))
#define FOR_LANES(lane, lanes)                                                                     \
    for (Lanes lane##_left = (lanes), lane;                                                        \
         lane##_left && (lane = __builtin_ctz(lane##_left), true); lane##_left &= lane##_left - 1)

typedef enum { TYPE_NONE, TYPE_BITS, TYPE_UNSIGNED, TYPE_SIGNED, TYPE_FLOAT, TYPE_PRED } TypeKind;

typedef struct {
    const FloatFormat *format; // of a float
    uint8_t kind;
    uint8_t bits; // of one element
    bool pair;    // two elements in one register, as in f16x2
} PtxType;

typedef enum {
    DO_COMPUTE,
    DO_LOAD,
    DO_STORE,
    DO_ATOMIC,
    DO_FENCE,
    DO_BRANCH,
    DO_BRANCH_TABLE, // `offset` plain branches follow it
    DO_CALL,
    DO_RETURN,
    DO_EXIT,
    DO_TRAP,
    DO_BARRIER,
    DO_COLLECTIVE,
    DO_ACTIVE_MASK,
    DO_CLOCK,
    DO_NOTHING,
} SimAction;

// An instruction's `mode`, by action. A comparison's is the set of relations that make it true.
enum { RELATION_LESS = 1, RELATION_EQUAL = 2, RELATION_GREATER = 4, RELATION_UNORDERED = 8 };
typedef enum {
    COMBINE_ADD,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_INC,
    COMBINE_DEC,
    COMBINE_EXCHANGE,
    COMBINE_CAS,
} Combine;
typedef enum { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_COUNT, BARRIER_AND, BARRIER_OR } BarrierMode;
typedef enum {
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    SHUFFLE_INDEX,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_UNIFORM,
    VOTE_BALLOT,
    MATCH_ANY,
    MATCH_ALL,
    WARP_SYNC,
    WARP_REDUCE, // plus a Combine
} Collective;

// Which inputs a result depends on, for following undefined values.
typedef enum { DEPENDS_ON_ALL, DEPENDS_AS_SELECT, DEPENDS_AS_AND, DEPENDS_AS_OR } Dependence;

// How an access takes part in races.
typedef enum {
    ACCESS_PLAIN,
    ACCESS_VOLATILE,
    ACCESS_STRONG, // atomic, relaxed, acquire or release; or a volatile load that polls a flag
    ACCESS_GUESS,  // the first guess of a compare-and-swap loop, which may be stale
} Strength;

typedef enum { SPACE_GLOBAL, SPACE_CONSTANT, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAMETER } PtxSpace;

typedef enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPE_COUNT } MemoryScope;

enum { NO_ROW = 0, NO_PLACE = -1, OUTPUT_LIMIT = 4, INPUT_LIMIT = 5 };

typedef struct {
    int line; // 0 when unknown
    uint16_t file, column;
} SourcePlace;

// What an instruction stands for: a line of its kernel's file, and the innermost place in any of
// the user's files. They differ only for code that was inlined from the user's own headers.
typedef struct {
    int line;
    SourcePlace place;
} Blame;

// How an instruction came by its blame: first or later after a .loc, or after one with no line.
typedef enum { PLACED_LATER, PLACED_FIRST, PLACED_NOWHERE } Placing;

// What an address may have been computed from. Each 8-byte word of the launch's arguments has a
// bit, below these.
typedef uint64_t Bases;
enum { ARGUMENT_WORDS = 60 };
#define BASE_LOCAL ((Bases)1 << 60)
#define BASE_SHARED ((Bases)1 << 61)
#define BASE_VARIABLE ((Bases)1 << 62)
#define BASE_UNKNOWN ((Bases)1 << 63)

enum { LATE_LIMIT = 32 };

// A load of the kernel itself, whose race check is made by an instruction that uses its value.
typedef struct LateCheck {
    const struct LateCheck *next;
    int load;
    int input; // which has the value, if some lanes may ignore it; or NO_PLACE
} LateCheck;

typedef struct Instruction Instruction;
typedef void Compute(const Instruction *instruction, Row *rows, Lanes lanes);

struct Instruction {
    Compute *compute;
    Compute *rounded; // what `compute` runs under a directed rounding mode
    const struct PtxCall *call;
    const LateCheck *late_checks;
    int64_t offset; // added to an address, in[0]
    PtxType type;
    PtxType source; // of a conversion
    // Unused operands are NO_ROW, which may be read and written, and means nothing.
    // Collectives have their mask in in[0]; barriers their number, thread count and predicate.
    uint32_t out[OUTPUT_LIMIT], in[INPUT_LIMIT], guard;
    int target, rejoin; // of a branch; `rejoin` is its immediate post-dominator, or NO_PLACE
    Bases bases;        // of the address, in an access or a cvta
    Blame blame;
    int ptx_line;
    uint8_t action, mode, rounding, dependence, strength, scope, placing;
    uint8_t late_number; // of a load that some LateCheck names, from 1
    uint8_t elements;    // of a vector access
    bool counted;        // false for the later parts of a PTX instruction that decodes to several
    bool guard_negated;
    bool ftz, saturate, relu, keeps_nan, finite, integral;
    bool shared;                   // the address is a 32-bit one in shared memory
    bool global, local, parameter; // the other spaces that an access may name
    bool converts_address;         // cvta
    bool acquires, releases;
    bool cached;             // a load that a multiprocessor's own cache may answer
    bool read_only;          // ld.nc, which promises that nothing writes there during the launch
    bool lifted;             // a load that the compiler took out of a loop
    bool shared_store_ahead; // from here, before the whole block next meets at a barrier
    bool observed;           // something reads an atomic's result
    bool aligned;            // a barrier that every thread must reach at this very instruction
    bool rejoins;            // lanes may have to wait for others here
    bool exposes;            // lanes that ran on from here without the others would show it
};

static inline bool sim_same_line(SourcePlace a, SourcePlace b) {
    return a.file == b.file && a.line == b.line;
}

static inline bool sim_is_store(const Instruction *i) {
    return i->action == DO_STORE || i->action == DO_ATOMIC;
}

static inline bool sim_is_access(const Instruction *i) {
    return i->action == DO_LOAD || sim_is_store(i);
}

static inline uint64_t sim_low_bits(uint64_t value, int bits) {
    return value << (64 - bits) >> (64 - bits);
}

// Widens a value of an integer type to 64 bits.
static inline uint64_t sim_extend(PtxType type, uint64_t value) {
    uint64_t sign = (uint64_t)(type.kind == TYPE_SIGNED) << (type.bits - 1);
    return (sim_low_bits(value, type.bits) ^ sign) - sign;
}

static inline int sim_type_bytes(PtxType type) {
    return type.bits / 8 << type.pair;
}

// An address is a region's number, then 40 bits. Buffers start in the middle of their regions, so
// a stray index still says which one it was meant for. The shared region is divided likewise.
enum { REGION_SHIFT = 40, SHARED_ARRAY_SHIFT = 24, SHARED_ARRAY_LIMIT = 254 };
enum {
    REGION_SHARED = 1 << 12, // Lower addresses are the caller's, as any host pointer is.
    REGION_LOCAL,
    REGION_PARAMETERS,
    REGION_FUNCTIONS,
    REGION_WORKSPACE,
    REGION_BUFFERS,
    REGION_CONSTANT = 1 << 22, // added to the number of a buffer in constant memory
};
#define REGION_START(number) ((uint64_t)(number) << REGION_SHIFT | UINT64_C(1) << 39)
#define SHARED_WINDOW ((uint64_t)REGION_SHARED << REGION_SHIFT)
// A shared array keeps the offset that it has on a GPU, up to this multiple.
enum { VARIABLE_ALIGNMENT = 256 };
#define SHARED_ARRAY_START(index) ((uint64_t)((index) + 1) << SHARED_ARRAY_SHIFT | 1 << 23)
