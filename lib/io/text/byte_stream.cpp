#include "io/text/byte_stream.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10;

class DecodedStream : public ByteStream {
 public:
  DecodedStream(std::unique_ptr<ByteStream> source, const std::string& encoding)
      : ByteStream(source->name()),
        source_(std::move(source)),
        converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      fail(fmt::format("--encoding {} is unknown; `iconv -l` lists the names", encoding));
    }
  }
  ~DecodedStream() override { iconv_close(converter_); }

  [[nodiscard]] std::string content_name() const override { return source_->content_name(); }

 private:
  std::size_t produce(char* bytes, std::size_t count) override {
    std::size_t room = count;
    while (room == count) {
      const std::string_view input = source_->peek(kPieceBytes);
      if (input.empty()) break;
      char* next = const_cast<char*>(input.data());
      std::size_t left = input.size();
      iconv(converter_, &next, &left, &bytes, &room);
      if (left == input.size()) fail("the text is not in the encoding that --encoding names");
      source_->skip(input.size() - left);
    }
    return count - room;
  }

  std::unique_ptr<ByteStream> source_;
  iconv_t converter_;
};

}  // namespace

std::string_view ByteStream::peek(std::size_t count) {
  if (buffer_.size() - position_ < count && !ended_) {
    buffer_.erase(0, position_);
    position_ = 0;
    while (buffer_.size() < count && !ended_) {
      std::array<char, kPieceBytes> piece;
      const std::size_t length = produce(piece.data(), piece.size());
      buffer_.append(piece.data(), length);
      ended_ = length == 0;
    }
  }
  return std::string_view(buffer_).substr(position_);
}

void ByteStream::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", name_, cause)); }

FileStream::FileStream(const std::string& path)
    : ByteStream(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail(fmt::format("cannot be opened: {}; check the path", std::strerror(errno)));
  struct stat status {};
  // /dev/stdin and the like may be regular files, but mean another one on each rank.
  const bool is_alias = path == "-" || path == "/dev/stdin" || starts_with(path, "/dev/fd/");
  if (!is_alias && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = static_cast<std::uint64_t>(status.st_size);
  }
}

FileStream::~FileStream() { close(descriptor_); }

std::size_t FileStream::produce(char* bytes, std::size_t count) {
  const ssize_t done = TEMP_FAILURE_RETRY(read(descriptor_, bytes, count));
  if (done < 0) fail(fmt::format("cannot be read: {}", std::strerror(errno)));
  return static_cast<std::size_t>(done);
}

void FileStream::read_at(std::uint64_t offset, char* bytes, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t piece =
        TEMP_FAILURE_RETRY(pread(descriptor_, bytes + done, count - done, static_cast<off_t>(offset + done)));
    if (piece < 0) fail(fmt::format("cannot be read: {}", std::strerror(errno)));
    if (piece == 0) fail("became shorter while it was read; wait until it is complete");
    done += static_cast<std::size_t>(piece);
  }
}

std::unique_ptr<ByteStream> decoded(std::unique_ptr<ByteStream> stream, const std::string& encoding) {
  return std::make_unique<DecodedStream>(std::move(stream), encoding);
}

bool is_companion_file(const std::string& path) {
  // The last three are KONECT's descriptions of a network, its entities and its relations.
  constexpr std::array<std::string_view, 5> kPrefixes = {".", "_", "meta.", "ent.", "rel."};
  const std::string name = lower_case(path.substr(path.rfind('/') + 1));
  const std::string word(name.begin(), std::find_if_not(name.begin(), name.end(), is_letter));
  return word == "readme" || word == "licence" || word == "license" ||
         std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](std::string_view prefix) { return starts_with(name, prefix); });
}

}  // namespace residua
