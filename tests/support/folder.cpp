#include "tests/support/folder.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace test {

namespace fs = std::filesystem;

Folder::Folder() {
  std::string name = fs::temp_directory_path() / "gpuharness-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  if (!(std::ofstream{file, std::ios::binary} << bytes << std::flush)) {
    throw std::runtime_error{"cannot write " + file.string()};
  }
  return file;
}

std::string contents_of(const fs::path& file) {
  const std::ifstream in{file, std::ios::binary};
  if (!in) throw std::runtime_error{"cannot read " + file.string()};
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

fs::path product_root() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path().parent_path();
}

}  // namespace test
