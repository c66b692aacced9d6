/* Loops that the compiler vectorises once for each instruction set. */
#pragma once

#include "base/isa.h"

#define VECTOR_BODY static inline __attribute__((always_inline))

/* Defines `void name parameters`, which calls the VECTOR_BODY function name##_body as compiled for
 * isa_in_use(). Nothing is contracted, so every form gives the same bits. */
#ifdef __x86_64__
#define VECTORIZED(name, parameters, arguments)                                                    \
    __attribute__((target("avx512f"))) static void name##_avx512 parameters                        \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    __attribute__((target("avx2"))) static void name##_avx2 parameters                             \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    static void name parameters                                                                    \
    {                                                                                              \
        Isa isa = isa_in_use();                                                                    \
        if (isa == ISA_AVX512)                                                                     \
            name##_avx512 arguments;                                                               \
        else if (isa == ISA_AVX2)                                                                  \
            name##_avx2 arguments;                                                                 \
        else                                                                                       \
            name##_body arguments;                                                                 \
    }
#else
#define VECTORIZED(name, parameters, arguments)                                                    \
    static void name parameters                                                                    \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }
#endif
