// Records as JSON. A record lists its keys once, in an overload of `fields`, for both directions.
#pragma once

#include <concepts>
#include <map>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "harness/common/value.hpp"

namespace gpuharness {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
inline std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Lets one overload of `fields` serve a record and a constant one.
template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept NamedList = is_a<T, std::vector> && is_a<typename T::value_type, std::pair>;

struct IgnoreField {
  void operator()(const char* key, const auto& member) const;
};

template <class T>
concept Record = requires(T& record) { fields(record, IgnoreField{}); };

// An empty optional is null; a record leaves its null members out.
template <class T>
Json encode(const T& value) {
  Json json;
  if constexpr (Record<T>) {
    // An ordered object that grows copies all that it holds.
    std::size_t count = 0;
    fields(value, [&](const char*, const auto&) { ++count; });
    json = Json::object();
    auto& members = json.get_ref<Json::object_t&>();
    members.reserve(count);
    fields(value, [&](const char* key, const auto& member) {
      Json encoded = encode(member);
      if (!encoded.is_null()) members.emplace_back(key, std::move(encoded));
    });
  } else if constexpr (std::is_enum_v<T>) {
    json = word_of(value);
  } else if constexpr (is_a<T, std::optional>) {
    if (value) json = encode(*value);
  } else if constexpr (is_a<T, std::variant>) {
    std::visit([&](const auto& held) { json = held; }, value);
  } else if constexpr (NamedList<T> || is_a<T, std::map>) {
    json = Json::object();
    for (const auto& [name, item] : value) json[name] = encode(item);
  } else if constexpr (is_a<T, std::vector>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(encode(item));
  } else {
    json = value;
  }
  return json;
}

}  // namespace gpuharness
