/* The instruction set that the host's vector loops use. */
#pragma once

#include <stdbool.h>

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

/* The best instruction set of this CPU, unless isa_use chose another. */
Isa isa_in_use(void);
/* Returns false if the CPU lacks it. */
bool isa_use(Isa isa);
