// Picking a kernel for the CPU. A module builds its kernel body once for each set, in
// kernel_<set>.c, and exports each build as a const table named <prefix>_<set>.
#ifndef NOOK_BASE_CPU_H
#define NOOK_BASE_CPU_H

#include <nook/base.h>

#if defined(__x86_64__) || defined(_M_X64)
#define NOOK_X86 1
#else
#define NOOK_X86 0
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define NOOK_NEON 1
#else
#define NOOK_NEON 0
#endif

// A WebAssembly module with SIMD does not load without it, so there is nothing to detect.
#ifdef __wasm_simd128__
#define NOOK_WASM128 1
#else
#define NOOK_WASM128 0
#endif

// Declares a module's tables.
#define NOOK_DECLARE_KERNELS(type, prefix)                                                         \
    extern const type prefix##_portable, prefix##_sse2, prefix##_avx2, prefix##_avx512,            \
        prefix##_neon, prefix##_wasm128

// Initializes an array of pointers to them, indexed by what nook_simd_resolve() gives.
#if NOOK_X86
#define NOOK_KERNELS(prefix)                                                                       \
    { NULL, &prefix##_portable, &prefix##_sse2, &prefix##_avx2, &prefix##_avx512 }
#elif NOOK_NEON
#define NOOK_KERNELS(prefix)                                                                       \
    { NULL, &prefix##_portable, [NOOK_SIMD_NEON] = &prefix##_neon }
#elif NOOK_WASM128
#define NOOK_KERNELS(prefix)                                                                       \
    { NULL, &prefix##_portable, [NOOK_SIMD_WASM128] = &prefix##_wasm128 }
#else
#define NOOK_KERNELS(prefix)                                                                       \
    { NULL, &prefix##_portable }
#endif

// Turns an option into a set that this CPU runs. It asks the CPU, which is slow in a virtual
// machine, so a context calls it once. Returns NOOK_ERROR_SIMD if there is no such set.
nook_status nook_simd_resolve(nook_simd wanted, nook_simd *resolved);

#endif
