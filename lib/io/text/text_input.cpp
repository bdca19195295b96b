#include "io/text/text_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.hpp"
#include "core/exchange.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// Small enough for a block and its names to stay in the cache while they are parsed.
constexpr std::size_t kBlockBytes = std::size_t{512} << 10;
constexpr std::size_t kMostDealtBytes = std::size_t{32} << 20;
/// How far past its end a block is first searched for the end of its last record.
constexpr std::size_t kSlackBytes = 4096;

/// Whether the text has enough lines that are not comments to show a layout.
bool shows_layout(std::string_view text) {
  constexpr int kEnoughLines = 8;
  int lines = 0;
  for (std::size_t start = 0; start < text.size() && lines < kEnoughLines;
       start = next_line_start(text, start)) {
    if (text[start] != '#' && text[start] != '%' && !is_line_end(text[start])) ++lines;
  }
  return lines == kEnoughLines;
}

}  // namespace

std::string at_line(std::string_view file, std::uint64_t line, std::string_view cause) {
  return line == 0 ? fmt::format("{}: {}", file, cause) : fmt::format("{}:{}: {}", file, line, cause);
}

TextInput::TextInput(const Communicator& comm, const std::string& path, const std::string& encoding)
    : comm_(comm) {
  agree(comm, [&] {
    if (comm.is_root()) open_on_root(path, encoding);
  });
  for (std::string* text : {&name_, &content_name_, &head_}) comm.broadcast(*text);
  comm.broadcast(head_is_all_);
  comm.broadcast(plain_bytes_);
  comm.broadcast(offset_);
  if (plain_bytes_ > 0) file_ = agree(comm, [&] { return std::make_unique<FileStream>(path); });
}

void TextInput::open_on_root(const std::string& path, const std::string& encoding) {
  auto file = std::make_unique<FileStream>(path);
  const FileStream* plain = file.get();
  stream_ = decompressed(std::move(file));
  if (!encoding.empty()) stream_ = decoded(std::move(stream_), encoding);
  if (stream_.get() == plain) plain_bytes_ = plain->size();
  name_ = stream_->name();
  content_name_ = lower_case(stream_->content_name());
  if (starts_with(stream_->peek(kByteOrderMark.size()), kByteOrderMark)) {
    offset_ = kByteOrderMark.size();
    stream_->skip(offset_);
  }
  read_head();
}

void TextInput::read_head() {
  std::string_view text;
  for (std::size_t wanted = kHeadBytes;; wanted *= 2) {
    text = stream_->peek(wanted).substr(0, wanted);
    head_is_all_ = text.size() < wanted;
    if (head_is_all_ || wanted > kMostLineBytes || text.find('\0') != kNone || shows_layout(text)) break;
  }
  // An overlong last line stays, to be refused. A line feed that is cut from its carriage return would count
  // twice.
  std::string_view lines = text;
  if (!head_is_all_) take_suffix(lines, "\r");
  lines = lines.substr(0, lines.find_last_of("\r\n") + 1);
  head_ = head_is_all_ || text.size() - lines.size() > kMostLineBytes ? text : lines;
}

void TextInput::start_at(TextPlace place, const Dialect& dialect) {
  dialect_ = dialect;
  offset_ += place.offset;
  next_line_ = place.line;
  if (stream_) stream_->skip(place.offset);
}

// Takes the records that start in the wanted range, on the guess that the first line there starts one.
Share TextInput::read_range(Share wanted) {
  const std::uint64_t origin = wanted.first == offset_ ? offset_ : wanted.first - 1;
  for (std::size_t slack = kSlackBytes;; slack *= 2) {
    const std::uint64_t end = std::min(wanted.last + slack, plain_bytes_);
    buffer_.resize(end - origin);
    file_->read_at(origin, buffer_.data(), buffer_.size());
    const std::string_view text(buffer_.data(), buffer_.size());
    const std::size_t start = std::min(wanted.first == offset_ ? 0 : next_line_start(text, 0), text.size());
    const std::size_t least = wanted.last - std::min(wanted.last, origin + start);
    const std::size_t length =
        start == text.size() ? kNone : RecordReader::boundary(text.substr(start), dialect_, least);
    if (length != kNone || end == plain_bytes_ || slack > kMostLineBytes) {
      block_ = text.substr(start, length);
      return {origin + start, origin + start + block_.size()};
    }
  }
}

// A rank guessed right if its block starts where the one before ends. One that started inside quotes drops
// its block, as do those after it, and the next round resumes from the last block that is certain.
bool TextInput::take_range() {
  if (offset_ >= plain_bytes_) return false;
  const auto ranks = static_cast<std::uint64_t>(comm_.size());
  const std::uint64_t bytes = std::min(plain_bytes_ - offset_, ranks * std::min(kBlockBytes, round_bytes()));
  const Share share = even_share(bytes, comm_);
  const std::array<Share, 1> mine = {agree(comm_, [&] {
    return read_range({offset_ + share.first, offset_ + share.last});
  })};
  int certain = 0;
  for (const Share block : comm_.gather_all(mine)) {
    if (block.first != offset_) break;
    offset_ = block.last;
    ++certain;
  }
  if (comm_.rank() >= certain) block_ = {};
  return true;
}

bool TextInput::take_dealt() {
  std::vector<std::uint64_t> lengths(static_cast<std::size_t>(comm_.size()));
  const std::size_t least = std::min({kBlockBytes, round_bytes(), kMostDealtBytes / lengths.size()});
  std::size_t dealt = 0;
  agree(comm_, [&] {
    if (!comm_.is_root()) return;
    for (std::uint64_t& length : lengths) {
      length = kNone;
      for (std::size_t slack = kSlackBytes; length == kNone; slack *= 2) {
        const std::string_view text = stream_->peek(dealt + least + slack).substr(dealt, least + slack);
        length = RecordReader::boundary(text, dialect_, least);
        if (text.size() < least + slack || slack > kMostLineBytes) length = std::min(length, text.size());
      }
      dealt += length;
      if (dealt > kMostDealtBytes) break;
    }
  });
  if (!comm_.any(dealt > 0)) return false;
  const Exchange exchange(comm_, lengths);
  buffer_.resize(exchange.received());
  exchange.forward(comm_.is_root() ? stream_->peek(0).data() : nullptr, buffer_.data());
  if (comm_.is_root()) stream_->skip(dealt);
  block_ = {buffer_.data(), buffer_.size()};
  return true;
}

bool TextInput::next_block() {
  if (!(file_ ? take_range() : take_dealt())) return false;
  const std::uint64_t lines = count_line_ends(block_);
  block_line_ = next_line_ + comm_.sum_before(lines);
  next_line_ += comm_.sum(lines);
  return true;
}

void TextInput::parse_block(const std::function<void(RecordReader&)>& parse) const {
  RecordReader records(block_, dialect_, block_line_);
  try {
    parse(records);
  } catch (const InputError& error) {
    throw InputError(at_line(name_, records.line(), error.what()));
  }
}

void TextInput::refuse(std::uint64_t line, std::string_view cause) const {
  throw SharedError(ExitCode::bad_input, at_line(name_, line, cause));
}

}  // namespace residua
