/* base/avx2.h: code for x86-64 processors that have AVX2, chosen at run time.
 * The program is built for any x86-64, so each use has a portable twin. Defining PORTABLE_ONLY
 * makes those run everywhere, which is how they are tested. */
#ifndef BASE_AVX2_H
#define BASE_AVX2_H

#include <stdbool.h>

#define VECTOR_BYTES ((size_t)32)

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

static inline bool has_avx2(void)
{
#ifdef PORTABLE_ONLY
    return false;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
}

WITH_AVX2 static inline __m256i load_vector(const char *bytes)
{
    return _mm256_loadu_si256((const __m256i *)(const void *)bytes);
}
#endif

#endif
