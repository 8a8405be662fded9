#include "harness/config/installed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/common/errors.hpp"
#include "harness/common/installation.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// Such as "scan" and "edges/scan".
std::vector<std::string> installed_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator{folder, absent}) {
    if (entry.path().extension() == ".yaml")
      names.push_back(entry.path().lexically_relative(folder).replace_extension());
  }
  std::ranges::sort(names);
  return names;
}

std::string without_yaml(std::string name) {
  constexpr std::string_view ending = ".yaml";
  if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  return name;
}

bool is_absent(const fs::path& path) {
  std::error_code unreachable;
  return fs::symlink_status(path, unreachable).type() == fs::file_type::not_found;
}

}  // namespace

fs::path own_or_installed(const fs::path& file) {
  constexpr std::string_view prefix = "builtin:";
  const fs::path folder = installed_data() / "configs";
  if (file.string().starts_with(prefix)) {
    const std::string name = without_yaml(file.string().substr(prefix.size()));
    const auto names = installed_names(folder);
    if (std::ranges::count(names, name) != 0) return folder / (name + ".yaml");
    throw BadInput{fmt::format("{}: gpuharness has no installed config of this name. {}",
                               file.string(), suggest(name, names))};
  }
  if (!is_absent(file)) return file;

  const fs::path normal = file.lexically_normal();
  const std::string name = without_yaml(
      normal.string().starts_with("configs/") ? normal.lexically_relative("configs") : normal);
  if (std::ranges::count(installed_names(folder), name) == 0) return file;
  if (normal != "configs/all.yaml" || !is_absent("configs")) {
    throw BadInput{fmt::format(
        "{}: cannot be read: there is no such file. For the installed config, write {}{}.",
        file.string(), prefix, name)};
  }
  fs::path all = folder / "all.yaml";
  std::cerr << printable(fmt::format("There is no {} here, so the installed {} is used.",
                                     file.string(), all.string()))
            << '\n';
  return all;
}

}  // namespace gpuharness
