#include "harness/common/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "harness/common/errors.hpp"

namespace gpuharness {

namespace fs = std::filesystem;

std::ifstream open_for_reading(const fs::path& file) {
  std::ifstream in{file, std::ios::binary};
  if (!in)
    throw BadInput{fmt::format("{}: cannot be read: {}.", file.string(), std::strerror(errno))};
  if (fs::is_directory(file)) throw BadInput{file.string() + ": is a folder, not a file."};
  return in;
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) {
    throw BadInput{
        fmt::format("{}: cannot write to this folder: {}.", folder.string(), error.message())};
  }
}

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path partial = fmt::format("{}.{}.partial", file.string(), getpid());
  std::error_code error;
  try {
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(partial, std::ios::binary);
    write(out);
    out.close();
    fs::rename(partial, file, error);
  } catch (const std::ios::failure&) {
    error = {errno, std::generic_category()};
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
  if (!error) return;
  const std::string cause = error.message();
  fs::remove(partial, error);
  throw BadInput{fmt::format("{}: cannot be written: {}.", file.string(), cause)};
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "gpuharness-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    throw BadInput{fmt::format("cannot make a temporary folder: {}. Set TMPDIR to a writable one.",
                               error ? error.message() : std::strerror(errno))};
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code left_behind;
  fs::remove_all(path_, left_behind);
}

}  // namespace gpuharness
