// __nv_bfloat16 and __nv_bfloat162: the upper half of a float.
#pragma once

#include "cuda_fp16.h"

namespace fplab {
struct BrainCodes : Narrow<8, 7, 0x7f7f, true> {
    static constexpr unsigned short one = 0x3f80;
    static FPLAB_BOTH float value(unsigned code) { return same_bits<float>(code << 16); }
#if __CUDA_ARCH__ >= 800
    static FPLAB_ONE_INPUT(nearest, unsigned short, "h", float, "f", "cvt.rn.bf16.f32");
    static FPLAB_THREE_INPUTS(fused, unsigned short, "h", "fma.rn.bf16");
    static FPLAB_THREE_INPUTS(fused_pair, unsigned, "r", "fma.rn.bf16x2");
#elif defined(__CUDA_ARCH__)
    // Adding just under half a step, and the last bit that is kept, sends a tie to even.
    static FPLAB_GPU unsigned nearest(float x) {
        unsigned bits = same_bits<unsigned>(x);
        return x != x ? nan : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
    // Of the two floats around an inexact result, the odd one rounds as the result would.
    static FPLAB_GPU unsigned fused(unsigned a, unsigned b, unsigned c) {
        float down = __fmaf_ieee_rd(value(a), value(b), value(c));
        float up = __fmaf_ieee_ru(value(a), value(b), value(c));
        return nearest(same_bits<unsigned>(down) & 1 ? down : up);
    }
    static FPLAB_GPU unsigned fused_pair(unsigned a, unsigned b, unsigned c) {
        return fused(a, b, c) | fused(a >> 16, b >> 16, c >> 16) << 16;
    }
#endif
};
} // namespace fplab

#define FPLAB_ONE __nv_bfloat16
#define FPLAB_TWO __nv_bfloat162
#define FPLAB_ONE_RAW __nv_bfloat16_raw
#define FPLAB_TWO_RAW __nv_bfloat162_raw
#define FPLAB_NAMED(before, after) before##bfloat16##after
#define FPLAB_CODES fplab::BrainCodes
#include "fplab/sixteen_bits.h"

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

FPLAB_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#ifdef __CUDACC__
namespace fplab {
// Only the newest GPUs have an instruction for this.
template <class Value> FPLAB_GPU Value add_by_swapping(Value *pointer, Value value) {
    using Bits = Word<sizeof value>;
    Bits guess, old = 0;
    do {
        guess = old;
        old = atomicCAS((Bits *)pointer, guess, same_bits<Bits>(same_bits<Value>(guess) + value));
    } while (old != guess);
    return same_bits<Value>(old);
}
} // namespace fplab

FPLAB_REPLACEABLE FPLAB_GPU __nv_bfloat16 atomicAdd(__nv_bfloat16 *pointer, __nv_bfloat16 value) {
    return fplab::add_by_swapping(pointer, value);
}
FPLAB_REPLACEABLE FPLAB_GPU __nv_bfloat162 atomicAdd(__nv_bfloat162 *pointer,
                                                     __nv_bfloat162 value) {
    return fplab::add_by_swapping(pointer, value);
}
#endif
