#include "harness/validate/mutations.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "harness/common/element_type.hpp"

namespace gpuharness {
namespace {

// Sets each finite real, or part of a complex number, to change(value, unit round-off).
void change_reals(const Elements& array, double (*change)(double, double)) {
  const Reals reals{array};
  reals.transform([&](std::size_t, double value) {
    return std::isfinite(value) ? change(value, reals.precision().unit_roundoff) : value;
  });
}

// Holds every integer and every real exactly.
using AnyElement = std::complex<long double>;

template <class T>
AnyElement element_at(const std::byte* bytes, std::size_t i) {
  return AnyElement(gh::widened(reinterpret_cast<const T*>(bytes)[i]));
}

template <class To>
To converted(AnyElement value) {
  if constexpr (gh::is_complex<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_integral_v<To>) {
    const long double real = std::abs(value.real()) < 0x1p64L ? value.real() : 0;
    const auto size = static_cast<std::uint64_t>(std::abs(real));
    return static_cast<To>(real < 0 ? 0 - size : size);
  } else {
    return static_cast<To>(static_cast<double>(value.real()));
  }
}

}  // namespace

std::optional<std::size_t> typical_element(const Elements& array) {
  return with_elements(array, [](auto items) -> std::optional<std::size_t> {
    // Samples the first usable element in each of about a hundred ranges.
    std::vector<std::pair<double, std::size_t>> sample;
    const std::size_t stretch = items.size() / 100 + 1;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const double size = modulus(items[i]);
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
      const bool are_numbers = !std::isnan(modulus(items[i]) + modulus(items[i + 1]));
      if (are_numbers && gh::widened(items[i]) != gh::widened(items[i + 1])) {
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
  change_reals(array, [](double value, double unit_roundoff) {
    const double steps = std::clamp(1 / (32 * unit_roundoff), 2.0, 0x1p11);
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(fraction * steps) / steps, exponent);
  });
}

void scale_by_a_thousandth(const Elements& array) {
  change_reals(array, [](double value, double unit_roundoff) {
    return (1 + std::clamp(32 * unit_roundoff, 0.001, 0.5)) * value;
  });
}

void copy_through(const Elements& source, const Elements& array) {
  const std::size_t count = source.bytes.size() / element_types.at(source.type).bytes;
  if (count == 0) return;
  const auto read = with_element_type(source.type, []<class T>(T) { return &element_at<T>; });
  with_elements(array, [&]<class To>(std::span<To> to) {
    gh::parallel_for(to.size(), [&](std::size_t i) {
      to[i] = converted<To>(read(source.bytes.data(), i % count));
    });
  });
  if (array.type != GH_BOOL) return;
  for (std::byte& byte : array.bytes) byte = std::min(byte, std::byte{1});
}

}  // namespace gpuharness
