// .npy files built byte by byte from NumPy's description of the format.
#pragma once

#include <cstring>
#include <string>
#include <vector>

namespace test {

template <class T>
std::string raw_bytes(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

inline std::string npy_file(const std::string& descr, const std::string& shape,
                            const std::string& data, bool fortran = false, char version = 1) {
  const std::string dictionary = "{'descr': '" + descr +
                                 "', 'fortran_order': " + (fortran ? "True" : "False") +
                                 ", 'shape': " + shape + ", }\n";
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(dictionary.size());
  return std::string{"\x93NUMPY"} + version + '\0' + length + dictionary + data;
}

// The elements of a version 1 file.
template <class T>
std::vector<T> npy_elements(const std::string& file) {
  const std::size_t start = file.find('\n', 10) + 1;
  std::vector<T> items((file.size() - start) / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), &file[start], items.size() * sizeof(T));
  return items;
}

}  // namespace test
