/* Loads the built libraries as the JVM does, and multiplies [4 1; 1 3] by ones on an OpenMP team
 * with each instruction set that runs here. Usage: load KERNEL_LIBRARY OPENMP_LIBRARY GRAPH_LIBRARY
 */
#include <dlfcn.h>
#include <stdio.h>

#include "../include/sparsetune.h"

/* A runtime that is linked wrongly overwrites its host's thread-local storage. */
enum { GUARD_WORDS = 256, LIBRARIES = 3 };
static _Thread_local volatile int64_t guard[GUARD_WORDS];

int main(int argc, char **argv) {
  void *libraries[LIBRARIES];
  for (int i = 0; i < LIBRARIES; i++) {
    libraries[i] = argc == LIBRARIES + 1 ? dlopen(argv[i + 1], RTLD_NOW) : NULL;
    if (libraries[i] == NULL) {
      (void)fprintf(stderr, "%s\n", argc == LIBRARIES + 1 ? dlerror() : "give three libraries");
      return 1;
    }
  }
  __typeof__(st_supports) *supports = dlsym(libraries[0], "st_supports");
  __typeof__(st_run_team) *run_team = dlsym(libraries[1], "st_run_team");

  /* Kernel 0 is CSR. */
  static const int32_t index[] = {0, 1, 0, 2};
  static const double values[2][3] = {{4, 1}, {1, 3}};
  const struct st_tile tiles[] = {
      {.index_code = ST_INDEX_I32, .count = 1, .codes = 2, .index = index, .values = values[0]},
      {.index_code = ST_INDEX_I32, .count = 1, .codes = 2, .index = index, .values = values[1]}};
  const struct st_task tasks[] = {{&tiles[0], 1, 0, 1, 0}, {&tiles[1], 1, 1, 1, 0}};
  int faults = dlsym(libraries[2], "st_sweep_from") == NULL;
  for (int32_t isa = 0; isa < ST_ISA_COUNT; isa++) {
    const struct st_worker workers[] = {{.isa = isa}, {.isa = isa}};
    double x[] = {1, 1};
    double y[] = {0, 0};
    if (supports(isa)) {
      run_team(dlsym(libraries[0], "st_run_task"), tasks, 2, 0, workers, 2, 1, 0, x, 0, y, 0);
      printf("instruction set %d gives %g, %g\n", isa, y[0], y[1]);
      faults += y[0] != 5 || y[1] != 4;
    }
  }
  for (int i = 0; i < GUARD_WORDS; i++) {
    faults += guard[i] != 0;
  }
  return faults > 0 || !supports(ST_ISA_PORTABLE);
}
