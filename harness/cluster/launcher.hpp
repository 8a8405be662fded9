// Which part of a run this process has, by --shard or by the launcher that started it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace gpuharness {

struct Shard {
  std::uint64_t index = 1;  // from 1
  std::uint64_t count = 1;

  [[nodiscard]] std::string folder_name() const;
};

// From "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

struct Launched {
  Shard shard;                    // 1 of 1 without a launcher
  std::optional<int> local_rank;  // among the launcher's processes on this node
};

// `variable` is as getenv. Throws BadInput if the launcher's variables make no sense.
Launched ask_launcher(const std::function<const char*(const char*)>& variable);

// Marks a shard's folder as in use, for as long as it lives.
class RankLock {
 public:
  explicit RankLock(std::filesystem::path folder);
  ~RankLock();
  RankLock(const RankLock&) = delete;
  RankLock& operator=(const RankLock&) = delete;

  // mpirun ends every rank when one fails, so a rank that will fail calls this first. It returns
  // when no folder beside this one is in use, or on an interrupt.
  void wait_for_peers() const;

 private:
  std::filesystem::path folder_;
  int descriptor_;
};

}  // namespace gpuharness
