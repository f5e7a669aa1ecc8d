#include "cpu.h"

#if NOOK_X86
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf read_cpuid(uint32_t number) {
    cpuid_leaf leaf;
#ifdef _MSC_VER
    __cpuidex((int *)&leaf, (int)number, 0);
#else
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

// The registers that the operating system saves when it switches threads.
static uint32_t read_xcr0(void) {
#ifdef _MSC_VER
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

// GCC for Windows spills AVX registers with aligned moves, to a stack that it does not align. They
// are safe only if the assembler was told to rewrite them, as our CMake build does.
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__) && !defined(NOOK_UNALIGNED_MOVES)
static const bool avx_is_safe = false;
#else
static const bool avx_is_safe = true;
#endif

// Tests for each extension that vec_avx2.h and vec_avx512.h enable.
nook_simd nook_simd_best(void) {
    const uint32_t popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    const uint32_t bmi1 = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8;
    const uint32_t avx512f = 1u << 16, dq = 1u << 17, cd = 1u << 28, bw = 1u << 30, vl = 1u << 31;

    if (!avx_is_safe) return NOOK_SIMD_SSE2;
    if (read_cpuid(0).eax < 7 || !has_all(read_cpuid(1).ecx, popcnt | osxsave | avx))
        return NOOK_SIMD_SSE2;
    const uint32_t saved = read_xcr0(), features = read_cpuid(7).ebx;
    if (!has_all(saved, 0x06) || !has_all(features, bmi1 | avx2 | bmi2)) return NOOK_SIMD_SSE2;
    if (!has_all(saved, 0xe6) || !has_all(features, avx512f | dq | cd | bw | vl))
        return NOOK_SIMD_AVX2;
    return NOOK_SIMD_AVX512;
}
#else
nook_simd nook_simd_best(void) {
    return NOOK_NEON ? NOOK_SIMD_NEON : NOOK_WASM128 ? NOOK_SIMD_WASM128 : NOOK_SIMD_PORTABLE;
}
#endif

nook_status nook_simd_resolve(nook_simd wanted, nook_simd *resolved) {
    const nook_simd best = nook_simd_best();
    // An x86 runs every set before its best. Other CPUs have only one besides the portable set.
    const nook_simd all_up_to = NOOK_X86 ? best : NOOK_SIMD_PORTABLE;
    if (wanted != best && (unsigned)wanted > (unsigned)all_up_to) return NOOK_ERROR_SIMD;
    *resolved = wanted == NOOK_SIMD_BEST ? best : wanted;
    return NOOK_OK;
}

bool nook_simd_supported(nook_simd simd) { return nook_simd_resolve(simd, &simd) == NOOK_OK; }

const char *nook_simd_name(nook_simd simd) {
    static const char *const names[NOOK_SIMD_COUNT] = {"best",   "portable", "sse2",   "avx2",
                                                       "avx512", "neon",     "wasm128"};
    return (unsigned)simd < NOOK_SIMD_COUNT ? names[simd] : "unknown";
}
