// Asks for a cache line ahead of its use.
#ifndef NOOK_BASE_PREFETCH_H
#define NOOK_BASE_PREFETCH_H

#include "cpu.h"

#if defined(__GNUC__) || defined(__clang__)
#define NOOK_PREFETCH(address) __builtin_prefetch(address)
#elif NOOK_X86
#include <xmmintrin.h>
#define NOOK_PREFETCH(address) _mm_prefetch(address, _MM_HINT_T0)
#else
#define NOOK_PREFETCH(address) (void)(address)
#endif

#endif
