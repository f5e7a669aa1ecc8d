// Every vector operation, applied to whole arrays so that the results do not depend on the number
// of lanes.
#ifndef NOOK_TESTS_BASE_OPERATIONS_H
#define NOOK_TESTS_BASE_OPERATIONS_H

#include "../../src/base/cpu.h"

enum { NOOK_WORDS = 32, NOOK_MAX_OPERATIONS = 128 };

// Each array has 4 * NOOK_WORDS words that may be read, from -NOOK_WORDS on.
typedef struct nook_operands {
    const uint32_t *a, *b, *c;
    const uint32_t *offsets; // Signed, and from -NOOK_WORDS to NOOK_WORDS - 1.
    const uint32_t *indices; // Below NOOK_WORDS.
    int count;               // 0..31.
} nook_operands;

typedef struct nook_results {
    struct {
        const char *name;
        uint32_t words[4 * NOOK_WORDS];
    } of[NOOK_MAX_OPERATIONS];
    int count;
} nook_results;

typedef struct nook_operations {
    void (*run)(const nook_operands *in, nook_results *results);
} nook_operations;

NOOK_DECLARE_KERNELS(nook_operations, nook_operations);

#endif
