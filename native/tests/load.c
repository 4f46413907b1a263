/* Loads a built library as the JVM does, and multiplies [4 1; 1 3] by ones on an OpenMP team with
 * each instruction set that runs here. Usage: load LIBRARY */
#include <dlfcn.h>
#include <stdio.h>

#include "../include/sparsetune.h"

/* A runtime that is linked wrongly overwrites its host's thread-local storage. */
enum { GUARD_WORDS = 256 };
static _Thread_local volatile int64_t guard[GUARD_WORDS];

int main(int argc, char **argv) {
  void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (library == NULL) {
    (void)fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: load LIBRARY");
    return 1;
  }
  __typeof__(st_supports) *supports = dlsym(library, "st_supports");
  __typeof__(st_run_team) *run_team = dlsym(library, "st_run_team");
  static const int32_t index[] = {0, 2, 0, 1};
  static const double values[2][3] = {{4, 1}, {1, 3}};
  const struct st_tile tiles[] = {
      {.index_code = ST_INDEX_I32, .count = 1, .index = index, .values = values[0]},
      {.index_code = ST_INDEX_I32, .count = 1, .index = index, .values = values[1]}};
  const struct st_task tasks[] = {{&tiles[0], 1, 0, 1, 0}, {&tiles[1], 1, 1, 1, 0}};
  int faults = 0;
  for (int32_t isa = ST_ISA_PORTABLE; isa < ST_ISA_FLOATS; isa++) {
    double x[] = {1, 1};
    double y[] = {0, 0};
    if (supports(isa)) {
      run_team(isa, tasks, 2, ST_SCHEDULE_STATIC, 2, 1, x, 0, 0, y, 0, y, y, 0);
      printf("instruction set %d gives %g, %g\n", isa, y[0], y[1]);
      faults += y[0] != 5 || y[1] != 4;
    }
  }
  for (int i = 0; i < GUARD_WORDS; i++) {
    faults += guard[i] != 0;
  }
  return faults > 0 || !supports(ST_ISA_PORTABLE);
}
