/* A vector of columns, which may lie anywhere in a list of them. */
#ifndef ST_INTS_H
#define ST_INTS_H

#include "../kernels/kernels.h"

enum { INT_LANES = LANES < 4 ? 4 : 8 };
typedef int32_t ints __attribute__((vector_size(INT_LANES * 4), aligned(4), may_alias));

#endif
