// What every vec_<set>.h shares. Each defines NOOK_TARGET, the attribute that lets a function use
// its instructions, and then includes this. vec_portable.h describes the operations.
#ifndef NOOK_BASE_VEC_H
#define NOOK_BASE_VEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "bits.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Nook's kernels need a little-endian machine"
#endif

// Every function of a kernel body has one of these two. NOOK_INLINE also specializes a function
// for constant arguments.
#define NOOK_KERNEL NOOK_TARGET static inline
#if defined(_MSC_VER) && !defined(__clang__) // Clang needs the attribute on Windows too.
#define NOOK_INLINE static __forceinline
#define NOOK_ENABLE(extensions)
#define NOOK_UNROLL
#elif !defined(__OPTIMIZE__) || defined(NOOK_SMALL_KERNELS) // Far quicker to build with sanitizers.
#define NOOK_INLINE NOOK_TARGET static inline
#define NOOK_ENABLE(extensions) __attribute__((target(extensions)))
#define NOOK_UNROLL
#else
#define NOOK_INLINE NOOK_TARGET __attribute__((always_inline)) static inline
#define NOOK_ENABLE(extensions) __attribute__((target(extensions)))
#define NOOK_UNROLL _Pragma("GCC unroll 16")
#endif

// Asks for a cache line ahead of its use.
#if defined(__GNUC__) || defined(__clang__)
#define NOOK_PREFETCH(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#include <xmmintrin.h>
#define NOOK_PREFETCH(address) _mm_prefetch(address, _MM_HINT_T0)
#else
#define NOOK_PREFETCH(address) (void)(address)
#endif

static inline uint16_t load_u16_at(const void *base, uint32_t signed_offset) {
    uint16_t value;
    memcpy(&value, (const char *)base + (int32_t)signed_offset, sizeof value);
    return value;
}

// The lanes of the widest set: how far a vector may reach past the last element of an array.
enum { NOOK_MAX_LANES = 16 };

#endif
