// The few atomic operations that snapshots need. MSVC has no <stdatomic.h> by default.
// Each one that changes a value both acquires and releases.
#ifndef NOOK_WORLD_ATOMIC_H
#define NOOK_WORLD_ATOMIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>

typedef void *volatile nook_atomic_pointer;
typedef volatile int64_t nook_atomic_count;

static inline void *pointer_peek(nook_atomic_pointer *pointer) { return *pointer; }
static inline void *pointer_take(nook_atomic_pointer *pointer) {
    return _InterlockedExchangePointer(pointer, NULL);
}
static inline bool pointer_replace(nook_atomic_pointer *pointer, void *expected, void *value) {
    return _InterlockedCompareExchangePointer(pointer, value, expected) == expected;
}
static inline int64_t count_add(nook_atomic_count *count, int64_t amount) {
    return _InterlockedExchangeAdd64(count, amount) + amount;
}
#else
#include <stdatomic.h>

typedef _Atomic(void *) nook_atomic_pointer;
typedef _Atomic int64_t nook_atomic_count;

static inline void *pointer_peek(nook_atomic_pointer *pointer) {
    return atomic_load_explicit(pointer, memory_order_relaxed);
}
static inline void *pointer_take(nook_atomic_pointer *pointer) {
    return atomic_exchange(pointer, NULL);
}
static inline bool pointer_replace(nook_atomic_pointer *pointer, void *expected, void *value) {
    return atomic_compare_exchange_strong(pointer, &expected, value);
}
static inline int64_t count_add(nook_atomic_count *count, int64_t amount) {
    return atomic_fetch_add(count, amount) + amount;
}
#endif

#endif
