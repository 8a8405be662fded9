#include "harness/config/combinations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

struct Dial {
  const Axis* axis;
  std::map<std::string, SourceText> Combination::* kind;
  std::size_t leader;  // the dial whose position it shares: itself, unless it is zipped
};

std::vector<Dial> dials_of(const Benchmark& benchmark) {
  std::vector<Dial> dials;
  for (const auto& [axes, kind] : {std::pair{&benchmark.params, &Combination::params},
                                   std::pair{&benchmark.inputs, &Combination::inputs},
                                   std::pair{&benchmark.knobs, &Combination::knobs},
                                   std::pair{&benchmark.expected, &Combination::expected}}) {
    for (const Axis& axis : *axes) dials.push_back({&axis, kind, dials.size()});
  }
  return dials;
}

void zip(std::vector<Dial>& dials, const std::vector<std::vector<SourceText>>& groups) {
  std::vector<std::string> names;
  names.reserve(dials.size());
  for (const Dial& dial : dials) {
    // An output that is computed in place has the name of its input.
    const bool is_taken = std::ranges::count(names, dial.axis->name.text) != 0;
    const bool needs_prefix = is_taken && dial.kind == &Combination::expected;
    names.push_back((needs_prefix ? "expected." : "") + dial.axis->name.text);
  }
  const auto index_of = [&](const SourceText& name) {
    const auto found = std::ranges::find(names, name.text);
    if (found == names.end()) {
      refuse_at(name.place,
                fmt::format(R"("zip" names "{}", which this benchmark does not set. {})", name.text,
                            suggest(name.text, names)));
    }
    return static_cast<std::size_t>(found - names.begin());
  };

  std::set<std::string> zipped;
  for (const auto& group : groups) {
    const std::size_t leader = index_of(group.front());
    for (const SourceText& name : group) {
      if (!zipped.insert(name.text).second) {
        refuse_at(name.place, fmt::format(R"("zip" names "{}" twice.)", name.text));
      }
      Dial& dial = dials[index_of(name)];
      const std::size_t wanted = dials[leader].axis->values.size();
      if (dial.axis->values.size() != wanted) {
        refuse_at(
            name.place,
            fmt::format(R"(zipped lists must be equally long: "{}" has {} values, "{}" has {}.)",
                        names[leader], wanted, name.text, dial.axis->values.size()));
      }
      dial.leader = leader;
    }
  }
}

}  // namespace

std::size_t count_combinations(const Benchmark& benchmark) {
  std::vector<Dial> dials = dials_of(benchmark);
  zip(dials, benchmark.zips);
  std::size_t count = 1;
  for (std::size_t i = 0; i < dials.size(); ++i) {
    if (dials[i].leader == i)
      count = std::min(count * dials[i].axis->values.size(), most_cases + 1);
  }
  return count;
}

std::vector<Combination> combinations_of(const Benchmark& benchmark) {
  std::vector<Dial> dials = dials_of(benchmark);
  zip(dials, benchmark.zips);

  std::vector<std::size_t> period(dials.size());
  std::size_t count = 1;
  for (std::size_t i = dials.size(); i-- > 0;) {
    if (dials[i].leader != i) continue;
    period[i] = count;
    count *= dials[i].axis->values.size();
  }

  std::vector<Combination> all(count);
  for (std::size_t number = 0; number < count; ++number) {
    for (const auto& [axis, kind, leader] : dials) {
      const std::size_t position = number / period[leader] % axis->values.size();
      (all[number].*kind)[axis->name.text] = axis->values[position];
    }
  }
  return all;
}

}  // namespace gpuharness
