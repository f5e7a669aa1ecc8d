// Setting up malloc for a program that fills some megabytes once, and exits.
#ifndef NOOK_CLI_HEAP_H
#define NOOK_CLI_HEAP_H

void nook_tune_heap(void);

#endif
