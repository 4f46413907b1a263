/* Brandes' algorithm as a textbook has it, with the sources shared among OpenMP threads.
 * Usage: brandes FOLDER THREADS ROUNDS. It prints the best round's seconds. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int *read_ints(const char *name, int *count) {
  FILE *file = fopen(name, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    exit(2);
  }
  *count = (int)(ftell(file) / sizeof(int));
  int *array = calloc(*count + 1, sizeof(int));
  rewind(file);
  if (fread(array, sizeof(int), *count, file) != (size_t)*count) {
    exit(2);
  }
  fclose(file);
  return array;
}

static void brandes(int n, const int *start, const int *neighbours, const int *sources, int count,
                    double *scores) {
#pragma omp parallel
  {
    int *distance = malloc(n * sizeof(int));
    int *queue = malloc(n * sizeof(int));
    double *sigma = calloc(n, sizeof(double));
    double *delta = calloc(n, sizeof(double));
    double *own = calloc(n, sizeof(double));
    memset(distance, -1, n * sizeof(int));
#pragma omp for schedule(dynamic)
    for (int s = 0; s < count; s++) {
      int end = 1;
      queue[0] = sources[s];
      distance[sources[s]] = 0;
      sigma[sources[s]] = 1;
      for (int i = 0; i < end; i++) {
        int v = queue[i];
        for (int k = start[v]; k < start[v + 1]; k++) {
          int w = neighbours[k];
          if (distance[w] < 0) {
            distance[w] = distance[v] + 1;
            queue[end++] = w;
          }
          if (distance[w] == distance[v] + 1) {
            sigma[w] += sigma[v];
          }
        }
      }
      for (int i = end - 1; i > 0; i--) {
        int v = queue[i];
        double sum = 0;
        for (int k = start[v]; k < start[v + 1]; k++) {
          int w = neighbours[k];
          if (distance[w] == distance[v] + 1) {
            sum += sigma[v] / sigma[w] * (1 + delta[w]);
          }
        }
        delta[v] = sum;
        own[v] += sum;
      }
      for (int i = 0; i < end; i++) {
        distance[queue[i]] = -1;
        sigma[queue[i]] = 0;
      }
    }
#pragma omp critical
    for (int v = 0; v < n; v++) {
      scores[v] += own[v];
    }
    free(distance);
    free(queue);
    free(sigma);
    free(delta);
    free(own);
  }
}

int main(int argc, char **argv) {
  if (argc < 4 || chdir(argv[1]) != 0) {
    return 2;
  }
  omp_set_num_threads(atoi(argv[2]));
  int starts, edges, count;
  const int *start = read_ints("starts", &starts);
  const int *neighbours = read_ints("neighbours", &edges);
  const int *sources = read_ints("sources", &count);
  int n = starts - 1;
  double *scores = malloc(n * sizeof(double));
  double best = INFINITY;
  for (int round = 0; round < atoi(argv[3]); round++) {
    memset(scores, 0, n * sizeof(double));
    double begin = omp_get_wtime();
    brandes(n, start, neighbours, sources, count, scores);
    double seconds = omp_get_wtime() - begin;
    best = seconds < best ? seconds : best;
  }
  printf("%.9f\n", best);
  FILE *file = fopen("scores", "wb");
  return !file || fwrite(scores, sizeof(double), n, file) != (size_t)n || fclose(file) != 0;
}
