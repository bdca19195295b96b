// Counts the bytes that Buffers and `new` take, which unlike resident memory do not depend on MPI's buffers
// or on huge pages. The largest allocation may also be one of any library's malloc. At exit each process
// writes "peak largest" to a file in $RESIDUA_ALLOCATIONS.

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <new>
#include <string>

namespace {

struct Counts {
  std::size_t held, peak, largest;
};

// MPI's own threads may allocate too.
thread_local Counts counts;

void note_size(std::size_t bytes) { counts.largest = std::max(counts.largest, bytes); }

void take(std::size_t bytes) {
  counts.held += bytes;
  counts.peak = std::max(counts.peak, counts.held);
  note_size(bytes);
}

void give_back(std::size_t bytes) { counts.held -= std::min(bytes, counts.held); }

[[gnu::destructor]] void write_counts() {
  const char* folder = std::getenv("RESIDUA_ALLOCATIONS");
  const Counts found = counts;
  if (folder != nullptr)
    std::ofstream(folder + ("/" + std::to_string(getpid()))) << found.peak << ' ' << found.largest;
}

}  // namespace

void* real_allocate_pages(std::size_t bytes) asm("__real__ZN7residua14allocate_pagesEm");
void real_free_pages(void* memory, std::size_t bytes) asm("__real__ZN7residua10free_pagesEPvm");
void* counted_allocate_pages(std::size_t bytes) asm("__wrap__ZN7residua14allocate_pagesEm");
void counted_free_pages(void* memory, std::size_t bytes) asm("__wrap__ZN7residua10free_pagesEPvm");

void* counted_allocate_pages(std::size_t bytes) {
  take(bytes);
  return real_allocate_pages(bytes);
}

void counted_free_pages(void* memory, std::size_t bytes) {
  give_back(bytes);
  real_free_pages(memory, bytes);
}

void* real_malloc(std::size_t size) asm("__libc_malloc");
void* real_calloc(std::size_t nmemb, std::size_t size) asm("__libc_calloc");
void* real_realloc(void* ptr, std::size_t size) asm("__libc_realloc");

extern "C" void* malloc(std::size_t size) noexcept {
  note_size(size);
  return real_malloc(size);
}

extern "C" void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  note_size(nmemb * size);
  return real_calloc(nmemb, size);
}

extern "C" void* realloc(void* ptr, std::size_t size) noexcept {
  note_size(size);
  return real_realloc(ptr, size);
}

void* operator new(std::size_t bytes) {
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  take(malloc_usable_size(memory));
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  give_back(malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
