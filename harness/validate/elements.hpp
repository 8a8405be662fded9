// An array on the host whose element type is known at run time.
#pragma once

#include <cstddef>
#include <span>

#include "gpuharness/parallel.hpp"
#include "harness/common/element_type.hpp"

namespace gpuharness {

struct Elements {
  gh_type type;
  std::span<std::byte> bytes;
};

// Calls visit with a span of the array's own type.
template <class Visit>
auto with_elements(const Elements& array, const Visit& visit) {
  return with_element_type(array.type, [&]<class T>(T) {
    return visit(
        std::span{reinterpret_cast<T*>(array.bytes.data()), array.bytes.size() / sizeof(T)});
  });
}

// The real numbers of an array, read and written as doubles. A complex element is two of them, and
// an array of integers has none.
class Reals {
 public:
  explicit Reals(Elements array) : data_{array.bytes.data()} {
    if (is_complex(array.type)) array.type = array.type == GH_C64 ? GH_F32 : GH_F64;
    with_elements(array, [&]<class T>(std::span<T> items) {
      if constexpr (!std::is_integral_v<T> && !gh::is_complex<T>) {
        size_ = items.size();
        precision_ = gh::precision_of<T>();
        get_ = [](const std::byte* item) -> double {
          return gh::widened(*reinterpret_cast<const T*>(item));
        };
        set_ = [](std::byte* item, double value) {
          *reinterpret_cast<T*>(item) = static_cast<T>(value);
        };
        item_bytes_ = sizeof(T);
      }
    });
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] gh::Precision precision() const { return precision_; }
  [[nodiscard]] double operator[](std::size_t i) const { return get_(data_ + i * item_bytes_); }
  void set(std::size_t i, double value) const { set_(data_ + i * item_bytes_, value); }

  // Sets each real to change(i, its value), on all cores.
  template <class Change>
  void transform(const Change& change) const {
    gh::parallel_for(size_, [&](std::size_t i) { set(i, change(i, (*this)[i])); });
  }

 private:
  std::byte* data_;
  std::size_t size_ = 0;
  std::size_t item_bytes_ = 0;
  gh::Precision precision_{};
  double (*get_)(const std::byte*) = nullptr;
  void (*set_)(std::byte*, double) = nullptr;
};

}  // namespace gpuharness
