#include <fmt/format.h>
#include <zlib.h>

#ifdef RESIDUA_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

#include <algorithm>
#include <exception>
#include <new>

#include "core/error.hpp"
#include "io/text/byte_stream.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kInputBytes = std::size_t{64} << 10;

std::string damaged(const char* detail) {
  return fmt::format("the compressed data is damaged or cut short ({}); fetch the file again",
                     detail != nullptr ? detail : "it ends too early");
}

/// libarchive reads gzip too, but does not verify its checksum.
class GzipStream : public ByteStream {
 public:
  explicit GzipStream(std::unique_ptr<ByteStream> source)
      : ByteStream(source->name()), source_(std::move(source)) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

  [[nodiscard]] std::string content_name() const override {
    const std::string name = source_->content_name();
    return ends_with(name, ".gz") ? name.substr(0, name.rfind('.')) : name;
  }

 private:
  std::size_t produce(char* bytes, std::size_t count) override {
    zlib_.next_out = reinterpret_cast<Bytef*>(bytes);
    zlib_.avail_out = static_cast<uInt>(count);
    while (zlib_.avail_out == count) {
      const std::string_view input = source_->peek(1);
      if (member_ended_ && input.empty()) break;
      if (member_ended_) inflateReset(&zlib_);
      zlib_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
      zlib_.avail_in = static_cast<uInt>(input.size());
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) fail(damaged(zlib_.msg));
      member_ended_ = status == Z_STREAM_END;
      source_->skip(input.size() - zlib_.avail_in);
    }
    return count - zlib_.avail_out;
  }

  std::unique_ptr<ByteStream> source_;
  z_stream zlib_{};
  bool member_ended_ = false;
};

#ifdef RESIDUA_HAS_LIBARCHIVE
/// A compressed file, or the one data file in an archive.
class ArchiveStream : public ByteStream {
 public:
  explicit ArchiveStream(std::unique_ptr<ByteStream> source)
      : ByteStream(source->name()), source_(std::move(source)) {
    for (const auto enable :
         {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_zip_streamable, archive_read_support_format_tar,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
      enable(archive_.get());
    }
    check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
    member_ = next_member();
    const int format = archive_format(archive_.get());
    if (format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY) {
      member_ = name().substr(0, name().rfind('.'));
    } else if (member_.empty()) {
      fail("the archive holds no data file");
    }
    ended_ = format == ARCHIVE_FORMAT_EMPTY;
    if (member_ == "[Content_Types].xml" || member_ == "mimetype" || starts_with(member_, "xl/") ||
        starts_with(member_, "docProps/")) {
      fail("this is a spreadsheet or an office document; save the sheet as CSV");
    }
  }

  [[nodiscard]] std::string content_name() const override { return member_; }

 private:
  static la_ssize_t supply(archive* /*reader*/, void* self, const void** bytes) {
    auto& stream = *static_cast<ArchiveStream*>(self);
    try {
      const std::string_view input = stream.source_->peek(kInputBytes);
      stream.source_->skip(input.size());
      *bytes = input.data();
      return static_cast<la_ssize_t>(input.size());
    } catch (...) {
      stream.source_error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(la_ssize_t status) const {
    if (source_error_) std::rethrow_exception(source_error_);
    if (status < 0) fail(damaged(archive_error_string(archive_.get())));
  }

  /// Empty if no data file is left.
  std::string next_member() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return {};
      // A warning here is about a member's name that the locale cannot spell.
      check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
      const char* path = archive_entry_pathname(entry);
      std::string member = path != nullptr ? path : "data";
      if (archive_entry_filetype(entry) == AE_IFREG && !is_companion_file(member)) return member;
    }
  }

  std::size_t produce(char* bytes, std::size_t count) override {
    if (ended_) return 0;
    const la_ssize_t done = archive_read_data(archive_.get(), bytes, count);
    check(done);
    if (done > 0) return static_cast<std::size_t>(done);
    if (const std::string other = next_member(); !other.empty()) {
      fail(fmt::format("the archive holds both {} and {}; unpack it and name the files to read",
                       shown(member_), shown(other)));
    }
    return 0;
  }

  std::unique_ptr<ByteStream> source_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::exception_ptr source_error_;
  std::string member_;
  bool ended_ = false;
};
#endif

bool needs_libarchive(std::string_view start) {
  constexpr std::size_t kTarMagicOffset = 257;
  const auto has = [&](std::size_t offset, std::string_view magic) {
    return starts_with(start.substr(std::min(offset, start.size())), magic);
  };
  const bool bzip2 = has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P"));
  return bzip2 ||
         has(0,
             "\xFD"
             "7zXZ") ||
         has(0, "\x28\xB5\x2F\xFD") || has(0, "PK\x03\x04") || has(kTarMagicOffset, "ustar\0"sv) ||
         has(kTarMagicOffset, "ustar  \0"sv);
}

}  // namespace

std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> stream) {
  constexpr std::size_t kMagicBytes = 512;
  if (starts_with(stream->peek(kMagicBytes), "\x1F\x8B"))
    stream = std::make_unique<GzipStream>(std::move(stream));
  if (!needs_libarchive(stream->peek(kMagicBytes))) return stream;
#ifdef RESIDUA_HAS_LIBARCHIVE
  return std::make_unique<ArchiveStream>(std::move(stream));
#else
  throw InputError(stream->name() +
                   ": this build has no libarchive, and unpacks only gzip; unpack the file first");
#endif
}

}  // namespace residua
