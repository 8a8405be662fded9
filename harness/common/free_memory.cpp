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

// The names of the memory controller's files, which differ between cgroup v1 and v2.
struct CgroupFiles {
  std::string_view controller;  // in a line of /proc/self/cgroup, before the group's path
  const char* mount;
  const char* limit;
  std::string_view prefix;  // of the counters that include child groups
};

constexpr std::array cgroup_versions{
    CgroupFiles{":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_"},
    CgroupFiles{"::/", "sys/fs/cgroup", "memory.max", ""}};

// Reads a file such as /proc/meminfo, whose lines have a name, a number and perhaps a unit.
std::map<std::string, std::size_t> read_memory_counters(const fs::path& file) {
  std::map<std::string, std::size_t> counters;
  std::ifstream in{file};
  std::string name;
  std::string unit;
  for (std::size_t value = 0; in >> name >> value; std::getline(in, unit)) counters[name] = value;
  return counters;
}

// The page cache does not count as used, because Linux frees it before it kills a process.
std::size_t available_in_cgroup(const fs::path& folder, const CgroupFiles& files,
                                std::size_t limit) {
  auto counters = read_memory_counters(folder / "memory.stat");
  std::size_t used = 0;
  for (const char* kind : {"active_anon", "inactive_anon", "unevictable"}) {
    used += counters[std::string{files.prefix} + kind];
  }
  return limit - std::min(limit, used);
}

}  // namespace

std::size_t available_host_bytes(const fs::path& root) {
  const auto kib = read_memory_counters(root / "proc/meminfo");
  const auto meminfo_bytes = [&](const char* name) {
    return kib.contains(name) ? kib.at(name) * 1024 : std::numeric_limits<std::size_t>::max();
  };
  const std::size_t total = meminfo_bytes("MemTotal:");
  std::size_t available = meminfo_bytes("MemAvailable:");
  const auto apply_limit = [&](const fs::path& folder, const CgroupFiles& files) {
    if (std::size_t limit = 0; std::ifstream{folder / files.limit} >> limit && limit < total) {
      available = std::min(available, available_in_cgroup(folder, files, limit));
    }
  };

  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    line.erase(0, line.find(':'));
    const auto* files = std::ranges::find_if(cgroup_versions, [&](const CgroupFiles& each) {
      return line.starts_with(each.controller);
    });
    if (files == cgroup_versions.end()) continue;
    fs::path folder = root / files->mount;
    apply_limit(folder, *files);
    for (const fs::path& name : fs::path{line.substr(files->controller.size())}) {
      apply_limit(folder /= name, *files);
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
