#include "pipeline/checkpoints/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <limits>

#include "core/printable.hpp"
#include "graph/fingerprint.hpp"
#include "io/output_file.hpp"
#include "io/store.hpp"

namespace residua {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kContent = "checkpoint";
// Not ".h5", which would be read as a shard if the folder also held a graph.
constexpr const char* kExtension = ".ckpt";
constexpr const char* kManifest = "run";
constexpr const char* kOtherFolder = "name a new --checkpoint folder";

/// Raise it with any change to what a piece holds.
constexpr std::uint64_t kFormatVersion = 1;

/// In seconds since the job's start.
double time_limit(const Job& job, const CheckpointSettings& settings) {
  const double asked =
      settings.limit_seconds > 0 ? settings.limit_seconds : std::numeric_limits<double>::infinity();
  const char* text = std::getenv("SLURM_JOB_END_TIME");
  const double end = text != nullptr ? std::strtod(text, nullptr) : 0;
  if (!(end > 0)) return asked;
  return std::min(asked, job.seconds() + end - static_cast<double>(std::time(nullptr)));
}

/// Collective. The file's record starts with `key`.
void write_file(const Communicator& comm, const std::string& path, std::uint64_t key,
                const Checkpoints::Writer& write) {
  StoreWriter store(comm, path, kContent);
  WordWriter record;
  record(key);
  write(record, store);
  store.write_array<std::uint64_t>("record",
                                   {record.words().data(), comm.is_root() ? record.words().size() : 0});
  store.commit_to_disk();
}

/// Collective. Refuses a file whose record does not start with `key`.
void read_file(const Communicator& comm, const std::string& path, std::uint64_t key,
               const std::string& remedy, const Checkpoints::Reader& read) {
  const StoreReader store(comm, path, remedy);
  require_input(store.content() == kContent, fmt::format("{}: this is not a checkpoint; {}", path, remedy));
  WordReader record(comm.gather_all(store.read_array<std::uint64_t>("record")), path);
  std::uint64_t saved_key = 0;
  record(saved_key);
  require_input(saved_key == key,
                fmt::format("{}: the checkpoint is of another run or version; {}", path, remedy));
  read(record, store);
}

/// Collective.
bool exists(const Communicator& comm, const std::string& path) {
  return comm.any(agree(comm, [&] { return comm.is_root() && fs::exists(path); }));
}

}  // namespace

Checkpoints::Checkpoints(Job& job, const CheckpointSettings& settings, Recipe recipe)
    : folder_(settings.folder),
      recipe_(std::move(recipe)),
      schedule_(settings.interval_seconds, time_limit(job, settings)) {
  if (!job.comm.any(agree(job.comm, [&] { return job.comm.is_root() && open_folder(); }))) return;
  read_file(job.comm, file_of(kManifest), kFormatVersion, kOtherFolder,
            [&](WordReader& record, const StoreReader& /*store*/) {
              std::vector<std::string> saved;
              record(saved, saved_input_.emplace());
              require_same_recipe(saved, recipe_, folder_ + ": the checkpoint", kOtherFolder);
            });
}

std::string Checkpoints::file_of(const std::string& piece) const {
  return fs::path(folder_) / (piece + kExtension);
}

/// Says whether the folder is in use. Not collective.
bool Checkpoints::open_folder() const {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    throw InputError(
        fmt::format("{}: the folder cannot be made: {}; {}", folder_, error.message(), kOtherFolder));
  }
  remove_abandoned_parts(folder_, kExtension);
  if (fs::exists(file_of(kManifest))) return true;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() != kExtension) continue;
    throw InputError(fmt::format("{}: it is missing, so nothing says which run {} is of; {}",
                                 file_of(kManifest), entry.path().filename().string(), kOtherFolder));
  }
  check_writable(file_of(kManifest));
  return false;
}

void Checkpoints::bind_input(Job& job) {
  if (identity_) return;
  const std::uint64_t input = job.input_fingerprint.value_or(0);
  require_input(
      saved_input_.value_or(input) == input,
      fmt::format("{}: the checkpoint is of other input, with the fingerprint {:016x} and not {:016x}; "
                  "give the same input, or {}",
                  folder_, saved_input_.value_or(0), input, kOtherFolder));
  identity_ = input;
  for (const std::string& item : recipe_) *identity_ += fingerprint_of(item);
  if (saved_input_) return;
  write_file(job.comm, file_of(kManifest), kFormatVersion,
             [&](WordWriter& record, StoreWriter& /*store*/) { record(recipe_, input); });
}

std::string Checkpoints::path_of(Job& job, const std::string& piece) {
  bind_input(job);
  return file_of(piece);
}

bool Checkpoints::has(Job& job, const std::string& piece) {
  return written_.count(piece) == 0 && exists(job.comm, path_of(job, piece));
}

bool Checkpoints::load(Job& job, const std::string& piece, const Reader& read) {
  if (!has(job, piece)) return false;
  job.timed("checkpoint", [&] {
    read_file(job.comm, file_of(piece), *identity_, "remove the file to do that part again", read);
  });
  return true;
}

void Checkpoints::save(Job& job, const std::string& piece, const Writer& write) {
  bind_input(job);
  job.timed("checkpoint", [&] { write_file(job.comm, file_of(piece), *identity_, write); });
  written_.insert(piece);
}

void Checkpoints::remove(Job& job, const std::string& piece) {
  const std::string path = path_of(job, piece);
  agree(job.comm, [&] {
    if (job.comm.is_root()) fs::remove(path);
  });
}

void Checkpoints::note_resumed(const Job& job, const std::string& work) {
  resumed_.push_back(work);
  job.progress.note(printable(fmt::format("resumed from {}: {}", folder_, work)));
}

Checkpoints::Call Checkpoints::agree_on_call(const Job& job, double finished_seconds) const {
  const double now = job.seconds();
  Call call = Call::none;
  if (now >= deferred_until_) {
    const int signal = take_stop_signal();
    if (schedule_.save_is_due(now) || schedule_.worth_saving(finished_seconds)) call = Call::save;
    if (schedule_.out_of_time(now)) call = Call::time_limit;
    if (signal != 0) call = signal == SIGTERM ? Call::termination : Call::user_signal;
  }
  return static_cast<Call>(job.comm.max(static_cast<int>(call)));
}

void Checkpoints::stop_on(Call call) const {
  if (call <= Call::save) return;
  const char* cause = call == Call::time_limit    ? "before the time limit"
                      : call == Call::termination ? "on SIGTERM"
                                                  : "on SIGUSR1";
  throw SharedError(
      ExitCode::checkpointed,
      fmt::format("stopped {}, with the work saved in {}; the same command resumes it", cause, folder_));
}

void Checkpoints::pause(Job& job, const std::function<void()>& save, double finished_seconds) {
  bind_input(job);
  if (job.seconds() >= deferred_until_) schedule_.pause_at(job.seconds());
  const Call call = agree_on_call(job, finished_seconds);
  if (call == Call::none) return;
  const double start = job.seconds();
  save();
  schedule_.record_save(start, job.seconds());
  stop_on(call);
}

void Checkpoints::end_stage(Job& job) {
  bind_input(job);
  if (job.seconds() >= deferred_until_) schedule_.end_stage();
  stop_on(agree_on_call(job, 0));
}

}  // namespace residua
