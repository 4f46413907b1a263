// Times PARDISO, CHOLMOD, UMFPACK and KLU on one system:
// factorisers FOLDER THREADS ROUNDS ERROR PARTS. A complex system has two parts, and only PARDISO
// takes it, as symmetric or as general.
//
// The folder holds the arrays that FactorisationCommand writes. The first line printed is the
// arithmetic of a Cholesky factorisation of A + A' in AMD's order and in METIS's. Then each setting
// whose solutions are within ERROR has a line: its name, the least seconds of each stage, and the
// largest relative error of its solutions.
#include <cholmod.h>
#include <klu.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <umfpack.h>

void pardiso(void *handle, const int *max_factors, const int *which, const int *kind,
             const int *phase, const int *n, const double *values, const int *start,
             const int *column, int *order, const int *width, int *options, const int *verbose,
             const double *b, double *x, int *error);
void MKL_Set_Num_Threads(int threads);
void openblas_set_num_threads(int threads);

enum { WIDTH = 10 };
enum { WHOLE, NEW_VALUES, FURTHER_B, TEN_AT_ONCE, STAGES };

// A quick setting is repeated for at least this long.
static const double MIN_SECONDS = 0.03;

// A stage after the first runs so many times in a row if it is short.
static const int TRIES = 3;
static const double SHORT_SECONDS = 0.05;

// A pattern with the first values and the new ones.
typedef struct {
  int *start, *index;
  double *values[2];
} Matrix;

typedef struct Rival {
  const char *name;
  // Orders and factorises the first values, and returns false if it cannot.
  bool (*factorise)(const struct Rival *);
  bool (*update)(void);
  // Takes columns one after the other.
  void (*solve)(const double *b, double *x, int width);
  void (*release)(void);
  int ordering, variant;
} Rival;

static int n, threads, parts;
static bool is_symmetric, is_definite;
static Matrix rows, columns, upper;
static double *given[2], *solution[2], max_error;
static double best[STAGES] = {INFINITY, INFINITY, INFINITY, INFINITY};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static void *load(const char *folder, const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "rb");
  long bytes = file == NULL || fseek(file, 0, SEEK_END) != 0 ? -1 : ftell(file);
  void *array = bytes < 0 ? NULL : malloc(bytes + 1);
  if (array == NULL || fseek(file, 0, SEEK_SET) != 0 ||
      (long)fread(array, 1, bytes, file) != bytes) {
    perror(path);
    exit(1);
  }
  fclose(file);
  return array;
}

static Matrix allocate(int entries) {
  return (Matrix){
      calloc(n + 2, sizeof(int)),
      calloc(entries, sizeof(int)),
      {calloc(entries, parts * sizeof(double)), calloc(entries, parts * sizeof(double))}};
}

static void copy_entry(Matrix to, int position, int index, int from) {
  to.index[position] = index;
  for (int k = 0; k < 2 * parts; k++) {
    to.values[k / parts][position * parts + k % parts] =
        rows.values[k / parts][from * parts + k % parts];
  }
}

static Matrix transposed(void) {
  Matrix to = allocate(rows.start[n]);
  for (int k = 0; k < rows.start[n]; k++) {
    to.start[rows.index[k] + 2]++;
  }
  for (int j = 0; j < n; j++) {
    to.start[j + 2] += to.start[j + 1];
  }
  for (int i = 0; i < n; i++) {
    for (int k = rows.start[i]; k < rows.start[i + 1]; k++) {
      copy_entry(to, to.start[rows.index[k] + 1]++, i, k);
    }
  }
  return to;
}

// PARDISO wants every diagonal entry stored.
static Matrix upper_triangle(void) {
  Matrix to = allocate(rows.start[n] + n);
  int count = 0;
  for (int i = 0; i < n; i++) {
    to.index[count++] = i;
    for (int k = rows.start[i]; k < rows.start[i + 1]; k++) {
      if (rows.index[k] >= i) {
        copy_entry(to, rows.index[k] == i ? to.start[i] : count++, rows.index[k], k);
      }
    }
    to.start[i + 1] = count;
  }
  return to;
}

// ---- PARDISO. Variant 0 has no matching, 1 is its two-level method, and 2 matches and scales.

static void *handle[64];
static int options[64], kind;

static bool run_phase(int phase, int version, const double *b, double *x, int width) {
  const Matrix *a = is_symmetric ? &upper : &rows;
  int one = 1, quiet = 0, error = 0;
  pardiso(handle, &one, &one, &kind, &phase, &n, a->values[version], a->start, a->index, NULL,
          &width, options, &quiet, b, x, &error);
  return error == 0;
}

static int pardiso_version;

static bool pardiso_factorise(const Rival *rival) {
  memset(handle, 0, sizeof handle);
  memset(options, 0, sizeof options);
  kind = parts == 2 ? (is_symmetric ? 6 : 13) : is_definite ? 2 : is_symmetric ? -2 : 11;
  options[0] = options[20] = options[34] = 1;
  options[1] = rival->ordering;
  options[9] = is_symmetric ? 8 : 13;
  options[10] = options[12] = rival->variant == 2;
  options[23] = rival->variant == 1;
  pardiso_version = 0;
  return run_phase(12, 0, NULL, NULL, 1);
}

static bool pardiso_update(void) { return run_phase(22, pardiso_version = 1, NULL, NULL, 1); }

static void pardiso_solve(const double *b, double *x, int width) {
  run_phase(33, pardiso_version, b, x, width);
}

static void pardiso_release(void) { run_phase(-1, 0, NULL, NULL, 1); }

// ---- CHOLMOD. The variant is the number of threads for OpenBLAS.

static cholmod_common common;
static cholmod_factor *cholesky;
static cholmod_dense *solved, *scratch[2];

static cholmod_sparse view(Matrix a, int version, int triangle) {
  return (cholmod_sparse){.nrow = n,
                          .ncol = n,
                          .nzmax = a.start[n],
                          .p = a.start,
                          .i = a.index,
                          .x = a.values[version],
                          .stype = triangle,
                          .xtype = CHOLMOD_REAL,
                          .sorted = true,
                          .packed = true};
}

static cholmod_factor *cholmod_ordered(cholmod_sparse *a, int ordering) {
  common.nmethods = 1;
  common.method[0].ordering = ordering;
  return cholmod_analyze(a, &common);
}

static bool cholmod_values(int version) {
  cholmod_sparse a = view(upper, version, -1);
  return cholmod_factorize(&a, cholesky, &common) && common.status == CHOLMOD_OK;
}

static bool cholmod_first(const Rival *rival) {
  openblas_set_num_threads(rival->variant);
  cholmod_sparse a = view(upper, 0, -1);
  cholesky = cholmod_ordered(&a, rival->ordering);
  return cholmod_values(0);
}

static bool cholmod_next(void) { return cholmod_values(1); }

static void cholmod_substitute(const double *b, double *x, int width) {
  cholmod_dense dense = {.nrow = n,
                         .ncol = width,
                         .nzmax = (size_t)n * width,
                         .d = n,
                         .x = (double *)b,
                         .xtype = CHOLMOD_REAL};
  cholmod_solve2(CHOLMOD_A, cholesky, &dense, NULL, &solved, NULL, scratch, scratch + 1, &common);
  memcpy(x, solved->x, sizeof(double) * n * width);
}

static void cholmod_release(void) { cholmod_free_factor(&cholesky, &common); }

// ---- UMFPACK, without refinement. The variant is the number of threads for OpenBLAS.

static void *umfpack_order, *umfpack_factors;
static double control[UMFPACK_CONTROL];

static bool umfpack_values(int version) {
  umfpack_di_free_numeric(&umfpack_factors);
  return umfpack_di_numeric(columns.start, columns.index, columns.values[version], umfpack_order,
                            &umfpack_factors, control, NULL) == UMFPACK_OK;
}

static bool umfpack_first(const Rival *rival) {
  openblas_set_num_threads(rival->variant);
  umfpack_di_defaults(control);
  control[UMFPACK_ORDERING] = rival->ordering;
  control[UMFPACK_IRSTEP] = 0;
  umfpack_di_symbolic(n, n, columns.start, columns.index, columns.values[0], &umfpack_order,
                      control, NULL);
  return umfpack_values(0);
}

static bool umfpack_next(void) { return umfpack_values(1); }

static void umfpack_substitute(const double *b, double *x, int width) {
  for (size_t k = 0; k < (size_t)width * n; k += n) {
    umfpack_di_solve(UMFPACK_A, NULL, NULL, NULL, x + k, b + k, umfpack_factors, control, NULL);
  }
}

static void umfpack_release(void) {
  umfpack_di_free_numeric(&umfpack_factors);
  umfpack_di_free_symbolic(&umfpack_order);
}

// ---- KLU, which replays without a check of the pivots. The variant is its kind of scaling.

static klu_common klu;
static klu_symbolic *klu_order;
static klu_numeric *klu_factors;

static bool klu_first(const Rival *rival) {
  klu_defaults(&klu);
  klu.scale = rival->variant;
  klu_order = klu_analyze(n, columns.start, columns.index, &klu);
  klu_factors = klu_factor(columns.start, columns.index, columns.values[0], klu_order, &klu);
  return klu_factors != NULL;
}

static bool klu_next(void) {
  return klu_refactor(columns.start, columns.index, columns.values[1], klu_order, klu_factors,
                      &klu);
}

static void klu_substitute(const double *b, double *x, int width) {
  memcpy(x, b, sizeof(double) * n * width);
  klu_solve(klu_order, klu_factors, n, width, x, &klu);
}

static void klu_release(void) {
  klu_free_numeric(&klu_factors, &klu);
  klu_free_symbolic(&klu_order, &klu);
}

// ---- The race.

static double worse_error(double error, const double *x, int version) {
  double off = 0, size = 0;
  for (int i = 0; i < n * parts; i++) {
    off += (x[i] - solution[version][i]) * (x[i] - solution[version][i]);
    size += solution[version][i] * solution[version][i];
  }
  return isnan(off) ? INFINITY : fmax(error, sqrt(off / size));
}

// Goes once through all stages, and returns false if the rival has no factors.
static bool time_round(const Rival *rival, double *x, double *least, double *error) {
  for (int stage = WHOLE; stage < STAGES; stage++) {
    int version = stage != WHOLE, width = stage == TEN_AT_ONCE ? WIDTH : 1;
    for (int tries = 0; tries == 0 || (version && tries < TRIES && least[stage] < SHORT_SECONDS);
         tries++) {
      double start = now();
      if ((stage == WHOLE && !rival->factorise(rival)) ||
          (stage == NEW_VALUES && !rival->update())) {
        return false;
      }
      rival->solve(given[version], x, width);
      least[stage] = fmin(least[stage], now() - start);
    }
    *error = worse_error(*error, x + (size_t)(width - 1) * n * parts, version);
  }
  return true;
}

// Further rounds would not make such a setting the best in any stage.
static bool is_far_behind(const double *least) {
  for (int stage = 0; stage < STAGES; stage++) {
    if (least[stage] < (stage <= NEW_VALUES ? 4 : 1.5) * best[stage] + 1e-3) {
      return false;
    }
  }
  return true;
}

static void race(Rival rival, int rounds) {
  double least[STAGES] = {INFINITY, INFINITY, INFINITY, INFINITY}, error = 0, start = now();
  double *x = calloc((size_t)n * parts * WIDTH, sizeof(double));
  bool works = true;
  for (int round = 0; works && (round < rounds || now() - start < MIN_SECONDS); round++) {
    works = time_round(&rival, x, least, &error);
    rival.release();
    if (is_far_behind(least)) {
      break;
    }
  }
  for (int stage = 0; stage < STAGES && works && error <= max_error; stage++) {
    best[stage] = fmin(best[stage], least[stage]);
  }
  if (works && error <= max_error) {
    printf("%s-%d-%d %g %g %g %g %g\n", rival.name, rival.ordering, rival.variant, least[WHOLE],
           least[NEW_VALUES], least[FURTHER_B], least[TEN_AT_ONCE], error);
  }
  free(x);
}

static double arithmetic(int ordering) {
  cholmod_sparse a = view(rows, 0, 0), mirror = view(columns, 0, 0);
  double one[2] = {1, 0};
  cholmod_sparse *sum = cholmod_add(&a, &mirror, one, one, false, true, &common);
  sum->stype = 1;
  cholmod_factor *pattern = cholmod_ordered(sum, ordering);
  cholmod_free_factor(&pattern, &common);
  cholmod_free_sparse(&sum, &common);
  return common.fl;
}

// Leaves out the settings that the arithmetic puts far behind, which would take minutes.
static void race_all(double by_degree, double by_dissection, int rounds) {
  bool is_light = by_dissection < 5e8, is_degree_near = by_degree < fmax(2e10, 2 * by_dissection);
  Rival intel = {"pardiso", pardiso_factorise, pardiso_update, pardiso_solve, pardiso_release, 3,
                 0};
  if (is_symmetric && parts == 1) {
    is_definite = true;
    is_definite = pardiso_factorise(&intel);
    pardiso_release();
  }
  for (intel.ordering = is_degree_near ? 0 : 3; intel.ordering <= 3; intel.ordering += 3) {
    for (intel.variant = 0; intel.variant < (is_definite ? 2 : 3); intel.variant++) {
      race(intel, rounds);
    }
  }
  if (parts == 2) {
    return;
  }
  for (int metis = !is_degree_near; metis < 2; metis++) {
    for (int team = 1; team <= threads; team = team < threads ? threads : threads + 1) {
      if (is_definite && (team == threads || by_dissection < 5e9)) {
        race((Rival){"cholmod", cholmod_first, cholmod_next, cholmod_substitute, cholmod_release,
                     metis ? CHOLMOD_METIS : CHOLMOD_AMD, team},
             rounds);
      }
      if (is_light || (!is_symmetric && team == threads && by_dissection < 1e10)) {
        race((Rival){"umfpack", umfpack_first, umfpack_next, umfpack_substitute, umfpack_release,
                     metis ? UMFPACK_ORDERING_METIS : UMFPACK_ORDERING_AMD, team},
             rounds);
      }
    }
  }
  // A matching may leave an unsymmetric matrix far less arithmetic than A + A' has.
  for (int scale = -1; scale <= 2 && (by_degree < 5e7 || (!is_symmetric && rows.start[n] < 200000));
       scale += 3) {
    race((Rival){"klu", klu_first, klu_next, klu_substitute, klu_release, 0, scale}, rounds);
  }
}

int main(int count, char **arguments) {
  if (count != 6) {
    return 2;
  }
  const char *folder = arguments[1];
  threads = atoi(arguments[2]);
  MKL_Set_Num_Threads(threads);
  max_error = atof(arguments[4]);
  parts = atoi(arguments[5]);
  n = *(int *)load(folder, "a3");
  rows = (Matrix){
      load(folder, "a2"), load(folder, "a1"), {load(folder, "values"), load(folder, "next")}};
  given[0] = load(folder, "b");
  given[1] = load(folder, "next-b");
  solution[0] = load(folder, "x");
  solution[1] = load(folder, "next-x");
  columns = transposed();
  upper = upper_triangle();
  is_symmetric =
      memcmp(rows.start, columns.start, sizeof(int) * (n + 1)) == 0 &&
      memcmp(rows.index, columns.index, sizeof(int) * rows.start[n]) == 0 &&
      memcmp(rows.values[0], columns.values[0], sizeof(double) * parts * rows.start[n]) == 0;
  cholmod_start(&common);
  common.print = 0;
  double by_degree = arithmetic(CHOLMOD_AMD), by_dissection = arithmetic(CHOLMOD_METIS);
  printf("%g %g\n", by_degree, by_dissection);
  race_all(by_degree, by_dissection, atoi(arguments[3]));
  return 0;
}
