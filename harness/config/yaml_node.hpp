// A YAML node that knows its file, and refuses what a config cannot mean, with the place.
#pragma once

#include <yaml-cpp/mark.h>
#include <yaml-cpp/node/node.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/common/errors.hpp"
#include "harness/config/config.hpp"

namespace gpuharness {

// "mine.yaml:7:14", or the file alone for a mark without a place.
std::string place_of(const std::string& file, const YAML::Mark& mark);

class YamlNode {
 public:
  struct Entry;

  static YamlNode load(const std::filesystem::path& file);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] bool is_map() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_empty() const;

  [[nodiscard]] SourceText scalar() const;

  // Whether one character alone, such as a comma, lies between that scalar and this node.
  [[nodiscard]] bool closely_follows(const YamlNode& scalar) const;

  // The items of a list. Anything else is a list of one, and an empty value a list of none.
  [[nodiscard]] std::vector<YamlNode> items() const;

  // The entries of a map, `<<` merges included. A repeated key is refused.
  [[nodiscard]] std::vector<Entry> entries() const;

  // The same, and a key outside `known` is refused.
  [[nodiscard]] std::vector<Entry> entries(const std::vector<std::string>& known) const;

  // parse(key, text), with this node's place put before any BadInput.
  template <class Parse, class... Arguments>
  auto parsed(const Parse& parse, const Arguments&... arguments) const {
    const SourceText value = scalar();
    try {
      return parse(key_, value.text, arguments...);
    } catch (const BadInput& error) {
      refuse_at(place_, error.what());
    }
  }

 private:
  YamlNode(const YAML::Node& node, std::string file, std::string key, std::string place);
  [[nodiscard]] YamlNode child(const YAML::Node& node, const std::string& key,
                               const YAML::Mark& mark) const;
  void collect_entries(std::vector<Entry>& all, std::set<std::string>& taken) const;

  YAML::Node node_;
  std::string file_;
  std::string key_;  // what it is the value of
  std::string place_;
};

struct YamlNode::Entry {
  SourceText key;
  YamlNode value;
};

}  // namespace gpuharness
