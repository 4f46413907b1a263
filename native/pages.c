/* Memory for Java's blocks. The JVM's allocators zero what they return, which would place every
 * page beside the allocating thread and rule out huge pages. */
#define _GNU_SOURCE /* NOLINT: asks for mremap */
#include <stdlib.h>
#include <string.h>

#include "include/sparsetune.h"

enum { ALIGNMENT = 64, HUGE_PAGE_BYTES = 2 << 20 };

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>

static void *allocate_small(size_t bytes) { return _aligned_malloc(bytes, ALIGNMENT); }

static void free_small(void *memory) { _aligned_free(memory); }

static void *map(size_t bytes, int32_t huge) {
  (void)huge;
  return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

/* Gives back the end of a mapping, or with `kept` 0 all of it. */
static void unmap(char *memory, size_t kept, size_t bytes) {
  enum { PAGE_BYTES = 4096 };
  size_t start = (kept + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  if (kept == 0) {
    VirtualFree(memory, 0, MEM_RELEASE);
  } else if (start < bytes) {
    VirtualFree(memory + start, bytes - start, MEM_DECOMMIT);
  }
}

#else
#include <sys/mman.h>
#include <unistd.h>

static void *allocate_small(size_t bytes) {
  void *memory = NULL;
  return posix_memalign(&memory, ALIGNMENT, bytes) == 0 ? memory : NULL;
}

static void free_small(void *memory) { free(memory); }

static size_t whole_pages(size_t bytes) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

static void *map(size_t bytes, int32_t huge) {
  size_t size = whole_pages(bytes);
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

/* Gives back the end of a mapping, or with `kept` 0 all of it. */
static void unmap(char *memory, size_t kept, size_t bytes) {
  if (whole_pages(kept) < whole_pages(bytes)) {
    munmap(memory + whole_pages(kept), whole_pages(bytes) - whole_pages(kept));
  }
}
#endif

static void *allocate(size_t bytes, int32_t huge) {
  if (bytes >= HUGE_PAGE_BYTES) {
    return map(bytes, huge);
  }
  void *memory = allocate_small(bytes);
  return memory == NULL ? NULL : memset(memory, 0, bytes);
}

static void release(void *memory, size_t bytes) {
  if (bytes >= HUGE_PAGE_BYTES) {
    unmap(memory, 0, bytes);
  } else {
    free_small(memory);
  }
}

void *st_resize(void *memory, int64_t bytes, int64_t new_bytes, int32_t huge) {
  if (bytes >= new_bytes && new_bytes >= HUGE_PAGE_BYTES) {
    unmap(memory, new_bytes, bytes);
    return memory;
  }
  void *fresh = new_bytes == 0 ? NULL : allocate(new_bytes, huge);
  if (fresh == NULL && new_bytes > 0) {
    return NULL;
  }
#ifdef MREMAP_FIXED
  if (bytes >= HUGE_PAGE_BYTES && new_bytes > bytes) {
    /* Moves the pages and not their content. The fresh mapping only gives an aligned address. */
    if (mremap(memory, bytes, new_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, fresh) == fresh) {
      return fresh;
    }
    return NULL; /* the call may have unmapped `fresh`, and another thread may have it by now */
  }
#endif
  if (fresh != NULL && memory != NULL) {
    memcpy(fresh, memory, bytes < new_bytes ? bytes : new_bytes);
  }
  release(memory, bytes);
  return fresh;
}
