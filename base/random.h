/* Seeded inputs. GLib's generator is not used, because an environment variable changes it. */
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* SplitMix64. */
static inline uint64_t random_bits(Random *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline Random random_for(uint64_t seed, const char *name)
{
    Random random = { seed };
    for (; *name; name++)
        random.state = random_bits(&random) ^ (uint8_t)*name;
    return random;
}

static inline uint64_t random_below(Random *random, uint64_t limit)
{
    assert(limit > 0);
    return random_bits(random) % limit;
}

/* Puts `count` items of `size` bytes in a random order. */
static inline void random_shuffle(Random *random, void *items, size_t count, size_t size)
{
    for (size_t left = count; left > 1; left--) {
        char *last = (char *)items + (left - 1) * size;
        char *picked = (char *)items + random_below(random, left) * size;
        for (size_t i = 0; i < size; i++) {
            char byte = last[i];
            last[i] = picked[i];
            picked[i] = byte;
        }
    }
}

/* In [0, 1). */
static inline double random_fraction(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}
