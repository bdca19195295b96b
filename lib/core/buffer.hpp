#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace residua {

/// Memory aligned to a cache line. Large blocks come straight from the kernel, in huge pages where it has
/// them, and go back to it when freed; pages that are never touched cost nothing.
void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes) noexcept;

template <class T>
struct PageAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  PageAllocator() = default;
  template <class U>
  PageAllocator(const PageAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_pages(memory, count * sizeof(T)); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  friend bool operator==(PageAllocator /*a*/, PageAllocator /*b*/) { return true; }
  friend bool operator!=(PageAllocator /*a*/, PageAllocator /*b*/) { return false; }
};

/// The array for anything that grows with the graph. Unlike a plain vector, `Buffer<T>(n)` and `resize(n)`
/// leave the elements uninitialised; pass a value to fill them.
template <class T>
using Buffer = std::vector<T, PageAllocator<T>>;

/// Frees a container's memory now.
template <class Container>
void release(Container& container) {
  Container().swap(container);
}

}  // namespace residua
