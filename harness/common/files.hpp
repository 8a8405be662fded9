// Reading and writing files. Every failure is a BadInput that names the file and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace gpuharness {

std::ifstream open_for_reading(const std::filesystem::path& file);

// Creates the folder if need be, and makes sure that files can be made in it.
void prepare_folder(const std::filesystem::path& folder);

// The file appears whole or not at all; an earlier one survives a failure.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

// A new folder that only this user can enter. It is removed with all that it holds.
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
