#include "harness/common/exact_conversion.hpp"

#include <fmt/format.h>

#include <cstring>
#include <limits>
#include <vector>

#include "harness/common/element_type.hpp"

namespace gpuharness {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold every 64-bit integer");

// Holds any element of any type.
struct ExactValue {
  long double real;
  long double imag;
};

template <class T>
T load_element(const std::byte* bytes) {
  T element;
  std::memcpy(&element, bytes, sizeof element);
  return element;
}

template <class T>
ExactValue exact_value(T element) {
  if constexpr (gh::is_complex<T>) {
    return {element.real(), element.imag()};
  } else {
    return {static_cast<long double>(gh::widened(element)), 0};
  }
}

// Converts to T. If T cannot hold the value, the result differs from it, which the caller detects.
template <class T>
T narrowed(const ExactValue& value) {
  if constexpr (gh::is_complex<T>) {
    using Part = typename T::value_type;
    return {static_cast<Part>(value.real), static_cast<Part>(value.imag)};
  } else if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    const bool in_range = value.real >= Limits::min() && value.real <= Limits::max();
    return in_range ? static_cast<T>(value.real) : T{};
  } else {
    return static_cast<T>(static_cast<double>(value.real));
  }
}

bool same_number(long double a, long double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

// The bits of an integer's magnitude, or of a real's significand.
int binary_digits(gh_type type) {
  if (type == GH_BOOL) return 1;
  return with_element_type(type, []<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return std::numeric_limits<T>::digits;
    } else {
      return -std::ilogb(gh::precision_of<T>().unit_roundoff);
    }
  });
}

double smallest_real(gh_type type) {
  return with_element_type(type, []<class T>(T) { return gh::precision_of<T>().smallest; });
}

bool has_negatives(gh_type type) {
  return type != GH_BOOL && !element_types.at(type).name.starts_with('u');
}

}  // namespace

std::optional<std::size_t> convert_exactly(gh_type from_type, std::span<const std::byte> from,
                                           gh_type to_type, std::span<std::byte> to) {
  std::vector<ExactValue> values(from.size() / element_types.at(from_type).bytes);
  with_element_type(from_type, [&]<class T>(T) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = exact_value(load_element<T>(&from[i * sizeof(T)]));
  });
  return with_element_type(to_type, [&]<class T>(T) -> std::optional<std::size_t> {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const T element = narrowed<T>(values[i]);
      const ExactValue kept = exact_value(element);
      if (!same_number(kept.real, values[i].real) || !same_number(kept.imag, values[i].imag))
        return i;
      if (to_type == GH_BOOL && kept.real > 1) return i;
      std::memcpy(&to[i * sizeof(T)], &element, sizeof element);
    }
    return std::nullopt;
  });
}

bool holds_every_value(gh_type to, gh_type from) {
  if (is_complex(from) && !is_complex(to)) return false;
  if (has_negatives(from) && !has_negatives(to)) return false;
  if (!is_integer(from) && (is_integer(to) || smallest_real(to) > smallest_real(from)))
    return false;
  return binary_digits(to) >= binary_digits(from);
}

std::string spell_element(gh_type type, const std::byte* element) {
  return with_element_type(type, [&]<class T>(T) {
    const T value = load_element<T>(element);
    if constexpr (gh::is_complex<T>) {
      return fmt::format("{}{:+}j", value.real(), value.imag());
    } else if constexpr (std::is_arithmetic_v<T>) {
      return fmt::format("{}", +value);
    } else {
      return fmt::format("{}", static_cast<float>(value));
    }
  });
}

}  // namespace gpuharness
