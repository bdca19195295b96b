#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/node.hpp"
#include "io/hdf5/dataset.hpp"
#include "io/store.hpp"
#include "io/text/byte_stream.hpp"

namespace residua {

using hdf5::check;
using hdf5::Dataset;
using hdf5::Handle;

// Each rank opens the file by itself, so that no HDF5 call is collective and none can hang. To spare a
// cluster's file system, rank 0 answers what the file holds, and another opens it only when it has rows to
// read.
struct StoreReader::State {
  Communicator comm;
  std::string path;
  std::string remedy;
  Handle file;
  bool is_ours = false;
  std::string content;

  /// Collective. Runs work on the object `name`, and puts the place before the cause of a failure.
  template <class Work>
  auto on(const std::string& name, const Work& work) const {
    const std::string object = name.empty() ? "the file" : name[0] == '/' ? name : "/" + name;
    const hdf5::QuietErrors quiet;
    return agree(comm, [&] {
      try {
        return work();
      } catch (const hdf5::Error& error) {
        throw InputError(
            fmt::format("{}: {} is damaged or cut short ({}); {}", path, object, error.what(), remedy));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {} {}", path, object, error.what()));
      }
    });
  }

  /// Collective. The same for work on rank 0 alone, whose result all ranks get.
  template <class Work>
  auto from_root(const std::string& name, const Work& work) const {
    auto result = on(name, [&] { return comm.is_root() ? work() : decltype(work())(); });
    comm.broadcast(result);
    return result;
  }

  /// Collective.
  void open_file_if(bool needed) {
    on("", [&] {
      if (!needed || file >= 0) return;
      const hid_t opened = H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access());
      if (opened < 0)
        throw InputError(
            fmt::format("cannot be opened on {}; put it in a folder that all ranks share", node_name()));
      file = Handle(opened);
    });
  }

  [[nodiscard]] bool has(const std::string& name) const {
    // The library wants to be asked about each step of a path in turn.
    for (std::size_t end = name.find('/', 1);; end = name.find('/', end + 1)) {
      if (check(H5Lexists(file, name.substr(0, end).c_str(), H5P_DEFAULT)) == 0) return false;
      if (end == std::string::npos) return true;
      if (!is_group(name.substr(0, end))) return false;
    }
  }

  [[nodiscard]] bool is_group(const std::string& name) const {
    return H5Iget_type(Handle(H5Oopen(file, name.c_str(), H5P_DEFAULT))) == H5I_GROUP;
  }

  [[nodiscard]] Dataset open(const std::string& name) const {
    if (!has(name)) throw InputError("is missing");
    if (is_group(name)) throw InputError("is a group, not a dataset");
    return {file, name};
  }

  /// Collective. `read` takes the dataset, and returns the checksum of `rows` as values of type T.
  template <class T, class Read>
  void read_checked(const std::string& name, Share rows, const Read& read) {
    std::optional<std::uint64_t> expected;
    std::uint64_t all_rows = 0;
    open_file_if(rows.size() > 0);
    const std::uint64_t sum = comm.sum(on(name, [&]() -> std::uint64_t {
      if (file < 0) return 0;
      const Dataset dataset = open(name);
      all_rows = dataset.shape().rows;
      if (rows.first > rows.last || rows.last > all_rows)
        throw InputError("is shorter than the rest of the file says");
      if (is_ours && comm.is_root()) expected = dataset.template expected_checksum<T>();
      return read(dataset);
    }));
    comm.broadcast(all_rows);
    const bool has_gaps = comm.any(comm.sum_before(rows.size()) != rows.first && rows.size() > 0);
    if (comm.sum(rows.size()) == all_rows && !has_gaps) verify(name, sum, expected);
  }

  void verify(const std::string& name, std::uint64_t sum, std::optional<std::uint64_t> expected) const {
    on(name, [&] {
      if (expected && sum != *expected) throw InputError("does not match its checksum; " + remedy);
    });
  }

  template <class T>
  void read_numbers(const std::string& name, Share rows, T* values) {
    read_checked<T>(name, rows, [&](const Dataset& dataset) { return dataset.read_numbers(rows, values); });
  }

  [[nodiscard]] StringList read_dataset_strings(const std::string& name, Share rows) {
    StringList strings;
    read_checked<char>(name, rows,
                       [&](const Dataset& dataset) { return dataset.read_strings(rows, strings); });
    return strings;
  }
};

StoreReader::StoreReader(const Communicator& comm, const std::string& path, std::string remedy)
    : state_(new State{comm, path, std::move(remedy), {}, false, {}}) {
  agree(comm, [&] {
    if (comm.is_root()) const FileStream readable(path);
  });
  const std::uint64_t version = state_->from_root("", [&] {
    if (!is_hdf5_file(path)) throw InputError("is not in HDF5 format; " + state_->remedy);
    state_->file = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access()));
    const std::uint64_t stored = hdf5::read_attribute(state_->file, hdf5::kVersionAttribute).value_or(0);
    if (stored > hdf5::kFormatVersion) {
      throw InputError(
          fmt::format("has format version {}, and this program reads up to {}; use a newer residua", stored,
                      hdf5::kFormatVersion));
    }
    return stored;
  });
  state_->is_ours = version > 0;
  if (state_->is_ours) state_->content = read_text(hdf5::kContentName);
}

StoreReader::~StoreReader() = default;

const std::string& StoreReader::content() const { return state_->content; }

Share StoreReader::my_share(std::uint64_t rows) const { return even_share(rows, state_->comm); }

bool StoreReader::has(const std::string& name) const {
  return !name.empty() && state_->from_root(name, [&] { return state_->has(name); });
}

std::vector<std::string> StoreReader::list(const std::string& group) const {
  const StringList found = state_->on(group, [&] {
    StringList names;
    if (!state_->comm.is_root() || !state_->has(group) || !state_->is_group(group)) return names;
    const Handle opened(H5Gopen2(state_->file, group.c_str(), H5P_DEFAULT));
    unsigned order = 0;
    check(H5Pget_link_creation_order(Handle(H5Gget_create_plist(opened)), &order));
    const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* all) -> herr_t {
      static_cast<StringList*>(all)->push_back(name);
      return 0;
    };
    check(H5Literate(opened, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr, add,
                     &names));
    return names;
  });
  return gather_strings(state_->comm, found).strings();
}

ArrayShape StoreReader::shape(const std::string& name) const {
  return state_->from_root(name, [&] { return state_->open(name).shape(); });
}

template <class T>
void StoreReader::read_rows(const std::string& name, Share rows, T* values) const {
  state_->read_numbers(name, rows, values);
}

template void StoreReader::read_rows(const std::string&, Share, float*) const;
template void StoreReader::read_rows(const std::string&, Share, double*) const;
template void StoreReader::read_rows(const std::string&, Share, std::uint32_t*) const;
template void StoreReader::read_rows(const std::string&, Share, std::uint64_t*) const;

template <class T>
std::function<void(Span<T>)> StoreReader::slices_of(const std::string& name) const {
  State& state = *state_;
  const Share mine = my_share(shape(name).rows);
  state.open_file_if(mine.size() > 0);
  std::shared_ptr<const Dataset> dataset;
  std::optional<std::uint64_t> expected;
  state.on(name, [&] {
    if (state.file >= 0) dataset = std::make_shared<const Dataset>(state.open(name));
    if (state.is_ours && state.comm.is_root()) expected = dataset->template expected_checksum<T>();
  });
  return [&state, name, dataset, expected, left = mine, sum = std::uint64_t{0}](Span<T> values) mutable {
    const Share slice{left.first, left.first + values.size()};
    sum += state.on(name, [&] { return dataset ? dataset->read_numbers(slice, values.data()) : 0; });
    left.first = slice.last;
    if (!state.comm.any(left.size() > 0)) state.verify(name, state.comm.sum(sum), expected);
  };
}

template std::function<void(Span<double>)> StoreReader::slices_of(const std::string&) const;
template std::function<void(Span<std::uint64_t>)> StoreReader::slices_of(const std::string&) const;

StringList StoreReader::read_strings(const std::string& name, Share rows) const {
  return state_->read_dataset_strings(name, rows);
}

StringList StoreReader::read_strings(const std::string& name) const {
  if (!has(name + "/end")) return read_strings(name, my_share(shape(name).rows));
  StringList strings{{}, read_array<std::uint64_t>(name + "/end")};
  const ArrayShape text = shape(name + "/text");
  // This rank's text starts where that of the last rank before it that has any ends.
  const std::uint64_t last = strings.ends.empty() ? 0 : strings.ends.back();
  const std::vector<std::uint64_t> lasts = state_->comm.gather_all(std::vector{last});
  const auto before = lasts.begin() + state_->comm.rank();
  const std::uint64_t first = before == lasts.begin() ? 0 : *std::max_element(lasts.begin(), before);
  state_->on(name, [&] {
    const bool in_order = std::is_sorted(strings.ends.begin(), strings.ends.end()) &&
                          (strings.ends.empty() || strings.ends.front() >= first);
    if (!in_order || last > text.rows || text.width != 1)
      throw InputError("has ends that do not fit its text");
  });
  for (std::uint64_t& end : strings.ends) end -= first;
  strings.bytes.resize(std::max(first, last) - first);
  state_->read_numbers(name + "/text", {first, first + strings.bytes.size()}, strings.bytes.data());
  return strings;
}

std::string StoreReader::read_text(const std::string& name) const {
  const StringList texts = state_->read_dataset_strings(name, {0, state_->comm.is_root() ? 1U : 0U});
  std::string text(texts.bytes.begin(), texts.bytes.end());
  state_->comm.broadcast(text);
  return text;
}

bool is_hdf5_file(const std::string& path) {
  std::error_code ignored;
  const hdf5::QuietErrors quiet;
  return path != "-" && std::filesystem::is_regular_file(path, ignored) && H5Fis_hdf5(path.c_str()) > 0;
}

}  // namespace residua
