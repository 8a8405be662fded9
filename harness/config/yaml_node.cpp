#include "harness/config/yaml_node.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/config/yaml_limits.hpp"

namespace gpuharness {

std::string place_of(const std::string& file, const YAML::Mark& mark) {
  if (mark.is_null()) return file;
  return fmt::format("{}:{}:{}", file, mark.line + 1, mark.column + 1);
}

void refuse_at(const std::string& place, const std::string& message) {
  throw BadInput{place + ": " + message};
}

YamlNode::YamlNode(const YAML::Node& node, std::string file, std::string key, std::string place)
    : node_{node}, file_{std::move(file)}, key_{std::move(key)}, place_{std::move(place)} {}

YamlNode YamlNode::load(const std::filesystem::path& file) {
  std::ifstream in = open_for_reading(file);
  const std::string name = file.string();
  std::vector<YAML::Node> documents;
  try {
    for (const YAML::Node& document : YAML::LoadAll(read_within_limits(in, name))) {
      if (!document.IsNull()) documents.push_back(document);
    }
  } catch (const YAML::Exception& error) {
    refuse_at(place_of(name, error.mark),
              fmt::format("this is not valid YAML: {}. Check the brackets and colons nearby, and "
                          "that all blanks are plain spaces: tabs may not indent.",
                          error.msg));
  }
  if (documents.empty()) refuse_at(name, R"(is empty. A config has "benchmarks" or "include".)");
  if (documents.size() > 1) {
    refuse_at(place_of(name, documents[1].Mark()),
              R"(a second YAML document starts here. Remove the "---", or use "include".)");
  }
  return {documents[0], name, "config", place_of(name, documents[0].Mark())};
}

YamlNode YamlNode::child(const YAML::Node& node, const std::string& key,
                         const YAML::Mark& mark) const {
  return {node, file_, key, place_of(file_, mark)};
}

bool YamlNode::is_map() const { return node_.IsMap(); }
bool YamlNode::is_list() const { return node_.IsSequence(); }
bool YamlNode::is_empty() const { return node_.IsNull(); }

SourceText YamlNode::scalar() const {
  if (is_empty()) refuse_at(place_, fmt::format(R"("{}" has no value.)", key_));
  if (!node_.IsScalar()) {
    refuse_at(place_, fmt::format(R"("{}" takes a single value here, not a {}.)", key_,
                                  is_map() ? "map" : "list"));
  }
  return {node_.Scalar(), place_};
}

bool YamlNode::closely_follows(const YamlNode& scalar) const {
  return node_.Mark().pos == scalar.node_.Mark().pos + std::ssize(scalar.node_.Scalar()) + 1;
}

std::vector<YamlNode> YamlNode::items() const {
  if (is_empty()) return {};
  if (!is_list()) return {*this};
  std::vector<YamlNode> all;
  for (const YAML::Node& item : node_) all.push_back(child(item, key_, item.Mark()));
  return all;
}

std::vector<YamlNode::Entry> YamlNode::entries() const {
  std::vector<Entry> all;
  std::set<std::string> taken;
  collect_entries(all, taken);
  return all;
}

// A map's own keys win over merged ones, and earlier merges over later ones.
void YamlNode::collect_entries(std::vector<Entry>& all, std::set<std::string>& taken) const {
  if (is_empty()) return;
  if (!is_map()) {
    refuse_at(place_, fmt::format(R"("{}" takes entries of the form "key: value" here.)", key_));
  }

  std::set<std::string> own;
  std::vector<YamlNode> merged;
  for (const auto& pair : node_) {
    const SourceText key = child(pair.first, "key", pair.first.Mark()).scalar();
    // An empty value is marked where the next token starts, which may be lines away.
    const YamlNode value =
        child(pair.second, key.text, (pair.second.IsNull() ? pair.first : pair.second).Mark());
    if (!own.insert(key.text).second) {
      refuse_at(key.place, fmt::format(R"("{}" is given twice. Keep one.)", key.text));
    }
    if (key.text == "<<") {
      merged = value.items();
    } else if (taken.insert(key.text).second) {
      all.push_back({key, value});
    }
  }
  for (const YamlNode& map : merged) map.collect_entries(all, taken);
}

std::vector<YamlNode::Entry> YamlNode::entries(const std::vector<std::string>& known) const {
  std::vector<Entry> all = entries();
  for (const auto& [key, value] : all) {
    if (std::ranges::count(known, key.text) != 0) continue;
    refuse_at(key.place,
              fmt::format(R"(unknown key "{}". {})", key.text, suggest(key.text, known)));
  }
  return all;
}

}  // namespace gpuharness
