// Opening a shared library at run time. It stays open until the process ends.
#pragma once

#include <dlfcn.h>

#include <string>

namespace gpuharness {

class SharedLibrary {
 public:
  // A name without a slash is searched for on the dynamic linker's path.
  explicit SharedLibrary(const std::string& file)
      : handle_{dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)},
        error_{handle_ == nullptr ? dlerror() : ""} {}

  [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
  // Why it is not open.
  [[nodiscard]] const std::string& error() const { return error_; }

  // Null if the library is not open, or has no such function.
  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    return is_open() ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_;
  std::string error_;
};

}  // namespace gpuharness
