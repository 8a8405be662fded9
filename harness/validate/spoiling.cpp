#include "harness/validate/spoiling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "harness/common/element_type.hpp"

namespace gpuharness {
namespace {

// Calls visit with a span of the array's own type.
template <class Visit>
auto with_elements(const Elements& array, const Visit& visit) {
  return with_element_type(array.type, [&]<class T>(T) {
    return visit(
        std::span{reinterpret_cast<T*>(array.bytes.data()), array.bytes.size() / sizeof(T)});
  });
}

void change_reals(const Elements& array, double (*change)(double)) {
  with_elements(array, [&]<class T>(std::span<T> items) {
    if constexpr (std::is_floating_point_v<T>) {
      gh::parallel_for(items.size(), [&](std::size_t i) {
        if (std::isfinite(items[i])) items[i] = static_cast<T>(change(items[i]));
      });
    }
  });
}

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(std::abs(value) < 0x1p62 ? static_cast<std::int64_t>(value) : 0);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace

std::optional<std::size_t> typical_element(const Elements& array) {
  return with_elements(array, [](auto items) -> std::optional<std::size_t> {
    // The first candidate in each of about a hundred stretches.
    std::vector<std::pair<double, std::size_t>> sample;
    const std::size_t stretch = items.size() / 100 + 1;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const double size = std::abs(static_cast<double>(items[i]));
      if (size == 0 || !std::isfinite(size)) continue;
      sample.emplace_back(size, i);
      i += stretch - 1;
    }
    if (sample.empty()) return std::nullopt;
    std::ranges::sort(sample);
    return sample[sample.size() / 2].second;
  });
}

void zero_all(const Elements& array) { std::ranges::fill(array.bytes, std::byte{0}); }

void zero_typical_element(const Elements& array) {
  const std::size_t size = element_types.at(array.type).bytes;
  if (const auto i = typical_element(array)) std::memset(&array.bytes[*i * size], 0, size);
}

void swap_neighbours(const Elements& array) {
  const std::size_t start = typical_element(array).value_or(0);
  with_elements(array, [&](auto items) {
    for (std::size_t step = 0; step + 1 < items.size(); ++step) {
      const std::size_t i = (start + step) % (items.size() - 1);
      if (items[i] < items[i + 1] || items[i] > items[i + 1]) {
        std::swap(items[i], items[i + 1]);
        return;
      }
    }
  });
}

void shift_by_one(const Elements& array) {
  with_elements(array, [](auto items) {
    if (!items.empty()) std::rotate(items.begin(), items.end() - 1, items.end());
  });
}

void round_to_half_precision(const Elements& array) {
  change_reals(array, [](double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(fraction * 0x1p11), exponent - 11);
  });
}

void scale_by_a_thousandth(const Elements& array) {
  change_reals(array, [](double value) { return 1.001 * value; });
}

void copy_through(const Elements& source, const Elements& array) {
  with_elements(source, [&](auto from) {
    with_elements(array, [&]<class To>(std::span<To> to) {
      if (from.empty()) return;
      for (std::size_t i = 0; i < to.size(); ++i) to[i] = converted<To>(from[i % from.size()]);
    });
  });
}

}  // namespace gpuharness
