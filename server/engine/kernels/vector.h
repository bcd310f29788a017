/* Vectors at the native width of KERNEL_TARGET, and the few operations on them that C cannot spell
 * or that compilers spell badly. Everything that differs between instruction sets is here. */
#ifndef SHOAL_ENGINE_VECTOR_H
#define SHOAL_ENGINE_VECTOR_H

#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
/* A sanitizer takes minutes to compile the unrolled kernels. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define UNROLLED_FOR _Pragma("GCC unroll 1") for
#else
#define UNROLLED_FOR _Pragma("GCC unroll 16") for
#endif

/* LANES counts floats. The lists pick every other lane from two vectors laid end to end. */
#if defined(KERNEL_TARGET_avx512)
#include <immintrin.h>
#define LANES 16
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define EVEN_DOUBLES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_DOUBLES 1, 3, 5, 7, 9, 11, 13, 15
#elif defined(KERNEL_TARGET_avx2)
#include <immintrin.h>
#define LANES 8
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define EVEN_DOUBLES 0, 2, 4, 6
#define ODD_DOUBLES 1, 3, 5, 7
#else
#if defined(KERNEL_TARGET_neon)
#include <arm_neon.h>
#endif
#define LANES 4
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#define EVEN_DOUBLES 0, 2
#define ODD_DOUBLES 1, 3
#endif

#define DOUBLE_LANES (LANES / 2)

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef double doubles __attribute__((vector_size(4 * LANES)));
typedef int64_t longs __attribute__((vector_size(4 * LANES)));
typedef float half_floats __attribute__((vector_size(2 * LANES)));

/* Where `mask` is set, a; elsewhere, b. */
INLINE ints ints_select(ints mask, ints a, ints b)
{
    return (a & mask) | (b & ~mask);
}

/* Each target defines:
 *
 *     X_MIN, X_MAX          of two vectors, lane by lane
 *     X_FMA(a, b, c)        a * b + c, fused wherever the target can, so that all loops round alike
 *     WIDEN(half_floats)    to doubles
 *     X_IF_LESS(a, b, c, d) a < b ? c : d, lane by lane; a and b are floats, or doubles
 *     FIRST_F32, FIRST_F64  0 < n < DOUBLE_LANES unaligned values, then zeros; no more is read
 *     FIRST_FLOATS          the same for 0 < n < LANES floats
 *     DOUBLES_SUM           of all lanes
 */
#if defined(KERNEL_TARGET_avx512)

#define INTS_MIN(a, b) ((ints)_mm512_min_epi32((__m512i)(a), (__m512i)(b)))
#define INTS_MAX(a, b) ((ints)_mm512_max_epi32((__m512i)(a), (__m512i)(b)))
#define DOUBLES_MIN _mm512_min_pd
#define DOUBLES_MAX _mm512_max_pd
#define FLOATS_FMA _mm512_fmadd_ps
#define DOUBLES_FMA _mm512_fmadd_pd
#define FLOATS_MIN _mm512_min_ps
#define FLOATS_MAX _mm512_max_ps
#define WIDEN _mm512_cvtps_pd
#define FIRST_FLOATS(at, n) _mm512_maskz_loadu_ps((__mmask16)((1U << (n)) - 1), at)
#define INTS_IF_LESS(a, b, then, otherwise)                                                  \
    ((ints)_mm512_mask_mov_epi32((__m512i)(otherwise), _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), \
                                 (__m512i)(then)))
#define LONGS_IF_LESS(a, b, then, otherwise)                                                  \
    ((longs)_mm512_mask_mov_epi64((__m512i)(otherwise), _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ), \
                                  (__m512i)(then)))
#define FIRST_F32(at, n) _mm256_maskz_loadu_ps((__mmask8)((1U << (n)) - 1), at)
#define FIRST_F64(at, n) _mm512_maskz_loadu_pd((__mmask8)((1U << (n)) - 1), at)
#define DOUBLES_SUM _mm512_reduce_add_pd

#elif defined(KERNEL_TARGET_avx2)

#define INTS_MIN(a, b) ((ints)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define INTS_MAX(a, b) ((ints)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))
#define DOUBLES_MIN _mm256_min_pd
#define DOUBLES_MAX _mm256_max_pd
#define FLOATS_FMA _mm256_fmadd_ps
#define DOUBLES_FMA _mm256_fmadd_pd
#define FLOATS_MIN _mm256_min_ps
#define FLOATS_MAX _mm256_max_ps
#define WIDEN _mm256_cvtps_pd
#define FIRST_FLOATS(at, n) \
    _mm256_maskload_ps(at, (__m256i)((ints){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(n)))
#define INTS_IF_LESS(a, b, then, otherwise) \
    ((ints)_mm256_blendv_ps((floats)(otherwise), (floats)(then), (floats)((a) < (b))))
#define LONGS_IF_LESS(a, b, then, otherwise) \
    ((longs)_mm256_blendv_pd((doubles)(otherwise), (doubles)(then), (doubles)((a) < (b))))
#define FIRST_F32(at, n) \
    _mm_maskload_ps(at, _mm_cmpgt_epi32(_mm_set1_epi32((int)(n)), _mm_setr_epi32(0, 1, 2, 3)))
#define FIRST_F64(at, n) _mm256_maskload_pd(at, (__m256i)((longs){0, 1, 2, 3} < (int64_t)(n)))
#define DOUBLES_SUM(v) (((v)[0] + (v)[2]) + ((v)[1] + (v)[3]))

#else

#if defined(KERNEL_TARGET_neon)
#define INTS_MIN vminq_s32
#define INTS_MAX vmaxq_s32
#define DOUBLES_MIN vminq_f64
#define DOUBLES_MAX vmaxq_f64
#define FLOATS_FMA(a, b, c) vfmaq_f32(c, a, b)
#define DOUBLES_FMA(a, b, c) vfmaq_f64(c, a, b)
#define FLOATS_MIN vminq_f32
#define FLOATS_MAX vmaxq_f32
#define WIDEN vcvt_f64_f32
#else
#define INTS_MIN(a, b) ints_select((a) < (b), a, b)
#define INTS_MAX(a, b) ints_select((a) > (b), a, b)
#define DOUBLES_MIN(a, b) ((doubles)ints_select((ints)((a) < (b)), (ints)(a), (ints)(b)))
#define DOUBLES_MAX(a, b) ((doubles)ints_select((ints)((a) > (b)), (ints)(a), (ints)(b)))
#define FLOATS_FMA(a, b, c) ((a) * (b) + (c))
#define DOUBLES_FMA(a, b, c) ((a) * (b) + (c))
#define FLOATS_MIN(a, b) ((floats)ints_select((a) < (b), (ints)(a), (ints)(b)))
#define FLOATS_MAX(a, b) ((floats)ints_select((a) > (b), (ints)(a), (ints)(b)))
#define WIDEN(v) __builtin_convertvector(v, doubles)
#endif

typedef float unaligned_float __attribute__((aligned(1), may_alias));
typedef double unaligned_double __attribute__((aligned(1), may_alias));

#define FIRST_F32(at, n) ((half_floats){*(const unaligned_float *)(at), 0})
#define FIRST_F64(at, n) ((doubles){*(const unaligned_double *)(at), 0})
#define DOUBLES_SUM(v) ((v)[0] + (v)[1])
#define INTS_IF_LESS(a, b, then, otherwise) ints_select((a) < (b), then, otherwise)
#define FLOAT_OR_ZERO(at, i, n) ((i) < (n) ? ((const unaligned_float *)(at))[i] : 0)
#define FIRST_FLOATS(at, n) \
    ((floats){FLOAT_OR_ZERO(at, 0, n), FLOAT_OR_ZERO(at, 1, n), FLOAT_OR_ZERO(at, 2, n), 0})
#define LONGS_IF_LESS(a, b, then, otherwise) \
    ((longs)ints_select((ints)((a) < (b)), (ints)(then), (ints)(otherwise)))

#endif

INLINE doubles doubles_all(double value)
{
    return value - (doubles){0};
}

INLINE floats floats_load(const float *at)
{
    floats vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

INLINE floats floats_all(float value)
{
    return value - (floats){0};
}

/* 0 < n <= LANES unaligned floats, then zeros. */
INLINE floats floats_load_first(const void *at, size_t n)
{
    floats vector;
    if (n < LANES)
        vector = FIRST_FLOATS(at, n);
    else
        memcpy(&vector, at, sizeof vector);
    return vector;
}

/* Turns an array of as many vectors as each has lanes on its side. */
#define TRANSPOSE(type, square, n, even, odd)                                              \
    UNROLLED_FOR (size_t step = 1; step < (n); step *= 2) {                                \
        type next[n];                                                                      \
        UNROLLED_FOR (size_t i = 0; i < (n) / 2; i++) {                                    \
            next[i] = __builtin_shufflevector((square)[2 * i], (square)[2 * i + 1], even); \
            next[(n) / 2 + i] =                                                            \
                __builtin_shufflevector((square)[2 * i], (square)[2 * i + 1], odd);        \
        }                                                                                  \
        UNROLLED_FOR (size_t i = 0; i < (n); i++)                                          \
            (square)[i] = next[i];                                                         \
    }

INLINE void doubles_store(double *at, doubles vector)
{
    memcpy(at, &vector, sizeof vector);
}

/* Values `first` to `first + n` of an unaligned array of floats or doubles, then zeros.
 * 0 < n <= DOUBLE_LANES. */
INLINE doubles doubles_load(const void *values, size_t value_size, size_t first, size_t n)
{
    const void *at = (const char *)values + first * value_size;
    if (value_size == sizeof(float)) {
        half_floats narrow;
        if (n < DOUBLE_LANES)
            narrow = FIRST_F32(at, n);
        else
            memcpy(&narrow, at, sizeof narrow);
        return WIDEN(narrow);
    }
    doubles wide;
    if (n < DOUBLE_LANES)
        wide = FIRST_F64(at, n);
    else
        memcpy(&wide, at, sizeof wide);
    return wide;
}

/* Runs a statement for each vector of a row of `dims` doubles, with `dim` its start and `n` its
 * length. The statement appears twice, so that only the last vector pays for being partial. */
#define FOR_EACH_VECTOR(dims, ...)                                         \
    do {                                                                   \
        size_t dim = 0;                                                    \
        for (const size_t n = DOUBLE_LANES; dim + n <= (dims); dim += n) { \
            __VA_ARGS__;                                                   \
        }                                                                  \
        const size_t n = (dims) % DOUBLE_LANES;                            \
        if (n) {                                                           \
            __VA_ARGS__;                                                   \
        }                                                                  \
    } while (0)

#endif
