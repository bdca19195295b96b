#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>
#include <random>

#include "core/error.hpp"
#include "io/shared_file.hpp"

namespace residua {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPartPrefix = ".residua-";
constexpr std::string_view kPartSuffix = ".part";

/// A hidden name in the same folder, so that renaming is atomic and readers of the folder pass it over.
std::string name_beside(const fs::path& path) {
  constexpr std::size_t kLongestEnding = 200;
  std::string name = path.filename();
  if (name.size() > kLongestEnding) name.clear();
  return path.parent_path() /
         fmt::format("{}{:08x}-{}{}", kPartPrefix, std::random_device()(), name, kPartSuffix);
}

}  // namespace

PendingPath::PendingPath(std::string destination, Kind kind) : destination_(std::move(destination)) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("{}: cannot be written: {}; choose another path", destination_, cause));
  };
  while (kind == Kind::folder && destination_.size() > 1 && destination_.back() == '/')
    destination_.pop_back();
  std::error_code ignored;
  const fs::file_status present = fs::status(destination_, ignored);
  if (fs::exists(present)) {
    // Renaming would replace a device or a link, not write to it.
    if (kind == Kind::file && !fs::is_regular_file(present)) refuse("it is not a regular file");
    if (kind == Kind::folder && !fs::is_directory(present)) refuse("it is not a folder");
    destination_ =
        fs::is_symlink(destination_, ignored) ? fs::canonical(destination_).string() : destination_;
  }
  if (destination_.empty()) refuse("the name is empty");
  temporary_ = name_beside(destination_);
  const int result = kind == Kind::folder
                         ? mkdir(temporary_.c_str(), 0777)
                         : open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (result < 0) refuse(std::strerror(errno));
  if (kind == Kind::file) close(result);
}

PendingPath::~PendingPath() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove_all(temporary_, ignored);
}

void PendingPath::commit() {
  // A folder can only be renamed over an empty one, so the old one is moved aside, to be removed with this.
  std::string replaced;
  if (fs::is_directory(temporary_) && fs::is_directory(destination_)) {
    replaced = name_beside(destination_);
    if (std::rename(destination_.c_str(), replaced.c_str()) != 0) fail_to_write(destination_, errno);
  }
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    const int error = errno;
    if (!replaced.empty()) std::rename(replaced.c_str(), destination_.c_str());
    fail_to_write(destination_, error);
  }
  temporary_ = replaced;
}

void reserve_space(const std::string& path, std::uint64_t bytes, const std::string& shown_path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(shown_path, errno);
  const auto length = static_cast<off_t>(bytes);
  const bool reserved = TEMP_FAILURE_RETRY(fallocate(descriptor, 0, 0, length)) == 0 ||
                        (errno == EOPNOTSUPP && ftruncate(descriptor, length) == 0);
  const int error = errno;
  close(descriptor);
  if (!reserved) fail_to_write(shown_path, error);
}

void flush_to_disk(const std::string& path, const std::string& shown_path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(shown_path, errno);
  const int error = TEMP_FAILURE_RETRY(fdatasync(descriptor)) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) fail_to_write(shown_path, error);
}

void remove_abandoned_parts(const std::string& folder, std::string_view name) {
  constexpr std::size_t kNameStart = kPartPrefix.size() + std::string_view("01234567-").size();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::string stem = entry.path().stem();
    if (entry.path().extension() != kPartSuffix || stem.rfind(kPartPrefix, 0) != 0) continue;
    const fs::path destination = stem.substr(std::min(kNameStart, stem.size()));
    if (destination == name || destination.extension() == name) fs::remove(entry.path(), ignored);
  }
}

void check_writable(const std::string& path) { const PendingPath trial(path); }

void write_text_file(const std::string& path, std::string_view text) {
  PendingPath pending(path);
  SharedFile file(pending.temporary(), path);
  file.write(0, text);
  file.close();
  pending.commit();
}

SharedPendingPath::SharedPendingPath(const Communicator& comm, const std::string& destination,
                                     PendingPath::Kind kind)
    : comm_(comm) {
  agree(comm, [&] {
    if (comm.is_root()) temporary_ = pending_.emplace(destination, kind).temporary();
  });
  comm.broadcast(temporary_);
}

void SharedPendingPath::commit() {
  agree(comm_, [&] {
    if (pending_) pending_->commit();
  });
}

SharedTextFile::SharedTextFile(const Communicator& comm, const std::string& path)
    : comm_(comm), pending_(comm, path), file_(pending_.temporary(), path) {}

bool SharedTextFile::append(std::string_view piece) {
  const std::uint64_t offset = written_ + comm_.sum_before(piece.size());
  const auto round = comm_.sum<std::uint64_t>(piece.size());
  agree(comm_, [&] { file_.write(offset, piece); });
  written_ += round;
  return round > 0;
}

void SharedTextFile::commit() {
  agree(comm_, [&] { file_.close(); });
  pending_.commit();
}

void write_text_file(const Communicator& comm, const std::string& path,
                     const std::function<std::string()>& next_piece) {
  SharedTextFile file(comm, path);
  while (file.append(next_piece())) {
  }
  file.commit();
}

}  // namespace residua
