// __half and __half2: IEEE's 16-bit format.
#pragma once

#include "fplab/narrow.h"

namespace fplab {
struct HalfCodes : Narrow<5, 10, 0x7bff, true> {
    static constexpr unsigned short one = 0x3c00;
#ifdef __CUDA_ARCH__
    static FPLAB_ONE_INPUT(nearest, unsigned short, "h", float, "f", "cvt.rn.f16.f32");
    static FPLAB_ONE_INPUT(value, float, "f", unsigned short, "h", "cvt.f32.f16");
    static FPLAB_THREE_INPUTS(fused, unsigned short, "h", "fma.rn.f16");
    static FPLAB_THREE_INPUTS(fused_pair, unsigned, "r", "fma.rn.f16x2");
#endif
};
} // namespace fplab

#define FPLAB_ONE __half
#define FPLAB_TWO __half2
#define FPLAB_ONE_RAW __half_raw
#define FPLAB_TWO_RAW __half2_raw
#define FPLAB_NAMED(before, after) before##half##after
#define FPLAB_CODES fplab::HalfCodes
#include "fplab/sixteen_bits.h"

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

FPLAB_BOTH __half2 __half2half2(__half x) { return {x, x}; }

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#ifdef __CUDACC__
namespace fplab {
FPLAB_ATOMIC(add_halves, unsigned short, "h", "atom.add.noftz.f16")
FPLAB_ATOMIC(add_halves, unsigned, "r", "atom.add.noftz.f16x2")

template <class Value> FPLAB_GPU Value add_as_halves(Value *pointer, Value value) {
    using Bits = Word<sizeof value>;
    return same_bits<Value>(add_halves((Bits *)pointer, same_bits<Bits>(value)));
}
} // namespace fplab

FPLAB_REPLACEABLE FPLAB_GPU __half atomicAdd(__half *pointer, __half value) {
    return fplab::add_as_halves(pointer, value);
}
FPLAB_REPLACEABLE FPLAB_GPU __half2 atomicAdd(__half2 *pointer, __half2 value) {
    return fplab::add_as_halves(pointer, value);
}
#endif
