// Records from JSON, with every type checked.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <stdexcept>
#include <utility>

#include "harness/results/json.hpp"

namespace gpuharness {

// The JSON does not fit the record. `place` is a path such as ".cases[3].status".
struct JsonTypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
  std::string place;
};

inline void expect_json(bool fits, const Json& json, std::string_view wanted) {
  if (fits) return;
  const std::string found = json.is_structured() ? std::string{"an "} + json.type_name()
                                                 : json_text(json, -1).substr(0, 60);
  throw JsonTypeError{"must be " + std::string{wanted} + ", not " + found};
}

template <class T>
void decode_into(const Json& json, T& value);

template <class T>
T decode(const Json& json) {
  T value{};
  decode_into(json, value);
  return value;
}

// `step` is a key or an index.
template <class Step, class T>
void decode_part(const Step& step, const Json& json, T& value) {
  try {
    decode_into(json, value);
  } catch (JsonTypeError& type_error) {
    if constexpr (std::is_integral_v<Step>) {
      type_error.place.insert(0, "[" + std::to_string(step) + "]");
    } else {
      type_error.place.insert(0, std::string{"."} + step);
    }
    throw;
  }
}

template <class T>
void decode_scalar(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    expect_json(json.is_boolean(), json, "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    expect_json(json.is_number_unsigned()
                    ? std::in_range<T>(json.get<std::uint64_t>())
                    : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
                json, std::is_signed_v<T> ? "an integer" : "an integer of at least 0");
  } else if constexpr (std::is_floating_point_v<T>) {
    // JSON spells every number that is not finite as null.
    value = std::numeric_limits<T>::quiet_NaN();
    if (json.is_null()) return;
    expect_json(json.is_number(), json, "a number");
  } else {
    expect_json(json.is_string(), json, "a string");
  }
  json.get_to(value);
}

inline void decode_scalar(const Json& json, Value& value) {
  expect_json(json.is_primitive(), json, "a single value");
  if (json.is_boolean()) value.emplace<bool>();
  if (json.is_number_integer()) value.emplace<std::int64_t>();
  if (json.is_number_float() || json.is_null()) value.emplace<double>();
  if (json.is_string()) value.emplace<std::string>();
  std::visit([&](auto& held) { decode_scalar(json, held); }, value);
}

template <class Enum>
void decode_word(const Json& json, Enum& value) {
  const auto words = words_of(value);
  const auto found = std::ranges::find(words, json.is_string() ? json.get<std::string>() : "");
  if (found == words.end()) {
    expect_json(false, json, fmt::format("one of {}", fmt::join(words, ", ")));
  }
  value = static_cast<Enum>(found - words.begin());
}

template <class List>
void decode_list(const Json& json, List& list) {
  expect_json(json.is_array(), json, "an array");
  if constexpr (is_a<List, std::vector>) list.resize(json.size());
  if (json.size() != list.size())
    throw JsonTypeError{fmt::format("must have {} items", list.size())};
  for (std::size_t i = 0; i < list.size(); ++i) decode_part(i, json[i], list[i]);
}

// A member whose key is absent keeps its default. Throws JsonTypeError.
template <class T>
void decode_into(const Json& json, T& value) {
  if constexpr (Record<T>) {
    expect_json(json.is_object(), json, "an object");
    fields(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) decode_part(key, *found, member);
    });
  } else if constexpr (std::is_enum_v<T>) {
    decode_word(json, value);
  } else if constexpr (is_a<T, std::optional>) {
    if (!json.is_null() || std::is_floating_point_v<typename T::value_type>) {
      decode_into(json, value.emplace());
    }
  } else if constexpr (NamedList<T>) {
    expect_json(json.is_object(), json, "an object");
    for (const auto& [name, item] : json.items()) decode_part(name, item, entry(value, name));
  } else if constexpr (is_a<T, std::map>) {
    for (auto& item : decode<Named<typename T::mapped_type>>(json)) value.insert(std::move(item));
  } else if constexpr (is_a<T, std::vector> || std::is_same_v<T, std::array<double, 2>>) {
    decode_list(json, value);
  } else {
    decode_scalar(json, value);
  }
}

}  // namespace gpuharness
