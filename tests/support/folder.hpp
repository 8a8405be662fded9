// Files for one test.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace test {

// A new, empty folder, which is removed with the object.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  // Returns the file's path. Folders in the name are made.
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

// The root of the build tree or installed copy that holds this test program.
std::filesystem::path product_root();

}  // namespace test
