/* Defines an entry point as a call of its build for an instruction set and a precision.
 * entry_points.cmake describes the arguments of these macros. */
#ifndef ST_DISPATCH_H
#define ST_DISPATCH_H

#include <entry_points.h>

#include "include/sparsetune.h"

#if defined(__x86_64__)
#define EACH_SIMD_ISA(DO, ...) DO(AVX2, avx2, __VA_ARGS__) DO(AVX512, avx512, __VA_ARGS__)
#elif defined(__aarch64__)
#define EACH_SIMD_ISA(DO, ...) DO(NEON, neon, __VA_ARGS__)
#else
#define EACH_SIMD_ISA(DO, ...)
#endif
#define EACH_ISA(DO, ...) DO(PORTABLE, portable, __VA_ARGS__) EACH_SIMD_ISA(DO, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define DECLARE_BUILD(ISA, isa, name, real, result, parameters)                                    \
  result st_##name##_##isa##_##real parameters;
#define NAME_BUILD(ISA, isa, name, real) [ST_ISA_##ISA] = st_##name##_##isa##_##real,

/* Defines an array such as run_many_float, of a function's builds by instruction set. */
#define LIST_BUILDS(name, real, result, parameters)                                                \
  EACH_ISA(DECLARE_BUILD, name, real, result, parameters)                                          \
  static result(*const name##_##real[ST_ISA_COUNT]) parameters = {EACH_ISA(NAME_BUILD, name, real)};

#define UNPACK(...) __VA_ARGS__
#define NO_DISPATCH(name)

#define DISPATCH_BY_ISA(name, result, parameters, arguments)                                       \
  LIST_BUILDS(name, double, result, parameters)                                                    \
  result st_##name(int32_t isa, UNPACK parameters) { return name##_double[isa] arguments; }

#define DISPATCH_BY_PRECISION(name, result, parameters, arguments)                                 \
  LIST_BUILDS(name, double, result, parameters)                                                    \
  LIST_BUILDS(name, float, result, parameters)                                                     \
  result st_##name(int32_t isa, int32_t precision, UNPACK parameters) {                            \
    return (precision == ST_FLOAT ? name##_float : name##_double)[isa] arguments;                  \
  }

#define DISPATCH_BY_VALUE_TYPE(name, result, parameters, arguments)                                \
  LIST_BUILDS(name, double, result, parameters)                                                    \
  LIST_BUILDS(name, float, result, parameters)                                                     \
  LIST_BUILDS(name, complex, result, parameters)                                                   \
  result st_##name(int32_t isa, int32_t precision, UNPACK parameters) {                            \
    return (precision == ST_DOUBLE  ? name##_double                                                \
            : precision == ST_FLOAT ? name##_float                                                 \
                                    : name##_complex)[isa] arguments;                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
