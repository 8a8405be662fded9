#include "harness/config/yaml_limits.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "harness/config/yaml_node.hpp"

namespace gpuharness {
namespace {

class ValueCounter final : public YAML::EventHandler {
 public:
  explicit ValueCounter(const std::string& file) : file_{file} {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { sizes_.clear(); }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(mark, anchor);
    close();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    open(mark, anchor);
    if (value.size() > longest_config_value) {
      refuse(
          mark,
          fmt::format("this value is longer than {} bytes, which is the limit. Is a quote missing?",
                      longest_config_value));
    }
    count(mark, value.size() / 100);  // each alias of a long text is another copy of it
    close();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!sizes_.contains(anchor)) refuse(mark, "this alias is inside what it names. Remove it.");
    add_child(mark);
    count(mark, sizes_[anchor]);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
    open_.back().is_map = true;
  }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    YAML::anchor_t anchor;
    std::size_t values_before;
    std::size_t children = 0;
    bool is_map = false;
  };

  [[noreturn]] void refuse(const YAML::Mark& mark, const std::string& message) const {
    refuse_at(place_of(file_, mark), message);
  }

  void count(const YAML::Mark& mark, std::size_t values) {
    values_ += values;
    if (values_ <= most_config_values) return;
    refuse(mark,
           fmt::format("with its aliases expanded, the file passes the limit of {} values here. "
                       "Let lists multiply out, or split it.",
                       most_config_values));
  }

  void add_child(const YAML::Mark& mark) {
    if (open_.empty() || ++open_.back().children <= 2 * most_map_keys || !open_.back().is_map)
      return;
    refuse(mark, fmt::format("this map has more than {} keys, which is the limit.", most_map_keys));
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    add_child(mark);
    if (open_.size() == deepest_config_nesting) {
      refuse(mark, fmt::format("this is nested more than {} deep, which is the limit.",
                               deepest_config_nesting));
    }
    open_.push_back({anchor, values_});
    count(mark, 1);
  }

  void close() {
    const Open last = open_.back();
    open_.pop_back();
    if (last.anchor != YAML::NullAnchor) sizes_[last.anchor] = values_ - last.values_before;
  }

  const std::string& file_;
  std::size_t values_ = 0;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, std::size_t> sizes_;
};

}  // namespace

std::string read_within_limits(std::istream& in, const std::string& file) {
  std::string text(most_config_bytes + 1, '\0');
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > most_config_bytes) {
    refuse_at(file, R"(is larger than 1 MiB, the limit for a config. Split it with "include".)");
  }
  // The parser reads an open bracket to its end before it gives any event.
  const auto opens = [](char letter) { return letter == '[' || letter == '{'; };
  if (std::cmp_greater(std::ranges::count_if(text, opens), most_config_values)) {
    refuse_at(file,
              fmt::format("opens more than {} brackets, which is the limit.", most_config_values));
  }
  std::istringstream stream{text};
  YAML::Parser parser{stream};
  ValueCounter counter{file};
  while (parser.HandleNextDocument(counter)) {
  }
  return text;
}

}  // namespace gpuharness
