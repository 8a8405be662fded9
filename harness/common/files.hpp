// Reading and writing files. Every failure is a BadInput that names the file and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace gpuharness {

std::ifstream open_for_reading(const std::filesystem::path& file);

// Creates the folder if necessary, and checks that it is writable.
void prepare_folder(const std::filesystem::path& folder);

// Writes to a temporary file and renames it, so a failure leaves any earlier file intact.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

// A new folder that only this user can access. The destructor removes it and its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace gpuharness
