// The known scenes on the CPU.
#include "cases.h"

int main(void) { return nook_run_shade_cases() + nook_run_map_cases() + nook_run_model_cases(); }
