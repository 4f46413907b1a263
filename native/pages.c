/* Memory straight from the system. The JVM's allocators zero what they return, which would place
 * every page beside the allocating thread and rule out huge pages. */
#include "include/sparsetune.h"

#ifdef _WIN32
#include <windows.h>

void *st_reserve(int64_t bytes, int32_t huge) {
  (void)huge;
  return VirtualAlloc(NULL, (SIZE_T)bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void st_release(void *memory, int64_t bytes) {
  (void)bytes;
  VirtualFree(memory, 0, MEM_RELEASE);
}
#else
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *st_reserve(int64_t bytes, int32_t huge) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t size = ((size_t)bytes + page - 1) / page * page;
  char *mapped = mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) { /* NOLINT(*-int-to-ptr) */
    return NULL;
  }
  /* Trim the mapping to start on a huge page. */
  size_t lead = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
  if (lead > 0) {
    munmap(mapped, lead);
  }
  munmap(mapped + lead + size, HUGE_PAGE_BYTES - lead);
#ifdef MADV_HUGEPAGE
  madvise(mapped + lead, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
  (void)huge;
#endif
  return mapped + lead;
}

void st_release(void *memory, int64_t bytes) { munmap(memory, (size_t)bytes); }
#endif
