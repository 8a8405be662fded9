// The options of `gpuharness run` and `gpuharness audit`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/cluster/launcher.hpp"
#include "harness/config/config.hpp"

namespace gpuharness {

struct RunOptions {
  static constexpr double default_timeout_s = 300;

  std::vector<std::string> configs;
  std::vector<std::string> filters;
  std::vector<std::string> plugins;
  std::vector<std::string> settings;  // NAME=VALUE
  std::optional<std::string> against;
  std::vector<std::string> worker_command;  // empty for the usual one
  std::optional<DeviceChoice> device;
  std::optional<std::int64_t> seed;
  std::optional<int> gpu;
  int local_rank = 0;  // selects the GPU, modulo their number, if `gpu` is unset
  std::optional<Shard> shard;
  bool replicate = false;
  std::string out = "reports/latest";
  std::optional<std::string> dump;
  double timeout_s = default_timeout_s;
  bool check_only = false;
  bool once = false;  // needs `check_only`
  bool dry_run = false;
  bool in_process = false;
  bool is_embedded = false;  // see RunnerSettings. It needs `in_process`
  bool guard_pages = false;
  bool thorough = false;
  bool no_cache = false;
  bool bare_buffers = false;
  bool capture = false;
  bool audit = false;  // runs each problem with one variant, and audits its check
};

}  // namespace gpuharness
