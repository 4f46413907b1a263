/* Picks the kernels for an instruction set and a precision. This file is built with the platform's
 * baseline flags, so it runs on any CPU. */
#include "dispatch.h"
#include "kernels/operands.h"

KERNEL_ENTRY_POINTS(NO_DISPATCH, DISPATCH_BY_ISA, DISPATCH_BY_PRECISION)
FRONT_ENTRY_POINTS(NO_DISPATCH, DISPATCH_BY_ISA, DISPATCH_BY_VALUE_TYPE)

LIST_BUILDS(run_task, double, double, RUN_TASK_PARAMETERS)
LIST_BUILDS(run_task, float, double, RUN_TASK_PARAMETERS)
LIST_BUILDS(run_task, complex, double, RUN_TASK_PARAMETERS)

const int32_t st_abi_version = ST_ABI_VERSION;

const char st_kernel_names[ST_KERNEL_NAMES_BYTES] =
#define KERNEL(name) #name " "
#define REAL_KERNEL KERNEL
#include "kernels/list.h"
#undef REAL_KERNEL
    ;

const char st_complex_kernel_names[ST_KERNEL_NAMES_BYTES] =
#define REAL_KERNEL(name)
#include "kernels/list.h"
    ;

int32_t st_supports(int32_t isa) {
#if defined(__x86_64__)
  /* The builtin also checks that the operating system saves the wide registers. */
  int32_t avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (isa == ST_ISA_AVX2) {
    return avx2;
  }
  if (isa == ST_ISA_AVX512) {
#ifdef ST_EMULATE_AVX512
    return avx2;
#else
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
#endif
  }
#endif
  return isa >= 0 && isa < ST_ISA_COUNT && run_task_double[isa] != 0;
}

double st_run_task(const struct st_task *task, const struct st_worker *worker, int32_t epilogue,
                   double alpha, double beta, const void *x, int64_t x_offset, void *y,
                   int64_t y_offset, const void *b, const void *d) {
  /* Java may give a null vector and its address as the offset, so these sums are not of pointers.
   */
  void *own_y = (void *)((uintptr_t)y + y_offset);             /* NOLINT(*-int-to-ptr) */
  const void *own_x = (const void *)((uintptr_t)x + x_offset); /* NOLINT(*-int-to-ptr) */
  struct st_operands operands = {
      epilogue, alpha, beta, own_x, own_y, (epilogue & ST_EPILOGUE_B) ? b : own_y, d};
  return (worker->precision == ST_DOUBLE  ? run_task_double
          : worker->precision == ST_FLOAT ? run_task_float
                                          : run_task_complex)[worker->isa](task, worker, &operands);
}
