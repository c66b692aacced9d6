#include "base/isa.h"

static Isa chosen_isa = ISA_COUNT;

static Isa best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
#endif
    return ISA_PORTABLE;
}

Isa isa_in_use(void)
{
    return chosen_isa == ISA_COUNT ? best_isa() : chosen_isa;
}

bool isa_use(Isa isa)
{
    if (isa > best_isa())
        return false;
    chosen_isa = isa;
    return true;
}
