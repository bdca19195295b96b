#pragma once

namespace residua {

/// While one of these lives, the pages of large Buffers that are freed are kept for the next, which spares
/// the kernel clearing them again. Kept pages and Buffers together never exceed the most that Buffers have
/// held at once.
class PageReuse {
 public:
  PageReuse() noexcept;
  PageReuse(const PageReuse& /*other*/) noexcept : PageReuse() {}
  PageReuse& operator=(const PageReuse&) = default;
  ~PageReuse();

  /// Gives the kept pages back, for work that takes much memory in some other way.
  static void release_kept();
};

}  // namespace residua
