#include "harness/common/free_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <map>
#include <string>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// Where a version of control groups keeps its figures.
struct GroupFiles {
  std::string_view controller;  // in a line of /proc/self/cgroup, before the group's path
  const char* mount;
  const char* limit;
  std::string_view prefix;  // of the statistics that include the groups below
};

constexpr std::array group_versions{
    GroupFiles{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_"},
    GroupFiles{"::/", "sys/fs/cgroup", "memory.max", ""}};

// Each line has a name and a number, and perhaps a unit.
std::map<std::string, std::size_t> figures_in(const fs::path& file) {
  std::map<std::string, std::size_t> figures;
  std::ifstream in{file};
  std::string name;
  std::string unit;
  for (std::size_t figure = 0; in >> name >> figure; std::getline(in, unit)) figures[name] = figure;
  return figures;
}

// Cached files are not counted as used, since the kernel drops them before it kills.
std::size_t room_in_group(const fs::path& folder, const GroupFiles& files, std::size_t limit) {
  auto figures = figures_in(folder / "memory.stat");
  std::size_t used = 0;
  for (const char* kind : {"active_anon", "inactive_anon", "unevictable"}) {
    used += figures[std::string{files.prefix} + kind];
  }
  return limit - std::min(limit, used);
}

}  // namespace

std::size_t available_host_bytes(const fs::path& root) {
  const auto kib = figures_in(root / "proc/meminfo");
  const auto of_machine = [&](const char* name) {
    return kib.contains(name) ? kib.at(name) * 1024 : std::numeric_limits<std::size_t>::max();
  };
  const std::size_t total = of_machine("MemTotal:");
  std::size_t available = of_machine("MemAvailable:");
  const auto heed = [&](const fs::path& folder, const GroupFiles& files) {
    if (std::size_t limit = 0; std::ifstream{folder / files.limit} >> limit && limit < total) {
      available = std::min(available, room_in_group(folder, files, limit));
    }
  };

  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    line.erase(0, line.find(':'));
    const auto* files = std::ranges::find_if(
        group_versions, [&](const GroupFiles& each) { return line.starts_with(each.controller); });
    if (files == group_versions.end()) continue;
    fs::path folder = root / files->mount;
    heed(folder, *files);
    for (const fs::path& name : fs::path{line.substr(files->controller.size())}) {
      heed(folder /= name, *files);
    }
  }
  return available;
}

void demand_memory(const char* where, std::size_t needed, std::size_t free) {
  if (needed <= free) return;
  throw CaseFailure{fmt::format("too large: it needs {} bytes ({}) of {} memory, and {} are free",
                                needed, format_bytes(static_cast<double>(needed)), where,
                                format_bytes(static_cast<double>(free)))};
}

}  // namespace gpuharness
