#include "harness/loader/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {

const Variant& Operation::variant(const std::string& wanted) const {
  const auto found = std::ranges::find(variants, wanted, &Variant::name);
  if (found != variants.end()) return *found;
  throw BadInput{fmt::format(R"({} has no variant "{}". {})", name, wanted,
                             suggest(wanted, names_of(variants)))};
}

std::vector<const Variant*> Operation::builds_of(const std::string& wanted) const {
  std::vector<const Variant*> builds;
  for (const Variant& build : variants) {
    if (build.name == with_alias(wanted, build.alias)) builds.push_back(&build);
  }
  if (builds.empty()) builds.push_back(&variant(wanted));
  return builds;
}

const Operation& Catalog::operation(const std::string& wanted) const {
  const auto found = std::ranges::find(operations, wanted, &Operation::name);
  if (found != operations.end()) return *found;

  std::string cure = operations.empty() ? "" : suggest(wanted, names_of(operations));
  const std::string prefix = wanted.substr(0, wanted.find('/') + 1);
  const auto is_sibling = [&](const Operation& other) { return other.name.starts_with(prefix); };
  if (!prefix.empty() && std::ranges::none_of(operations, is_sibling)) {
    cure = fmt::format(R"(There is no plugin named "{}": it was not loaded, or this build left it )"
                       "out. {}",
                       prefix.substr(0, prefix.size() - 1), cure);
  }
  throw BadInput{fmt::format(R"(there is no operation "{}". {})", wanted, trim(cure))};
}

}  // namespace gpuharness
