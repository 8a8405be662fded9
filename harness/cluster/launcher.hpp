// Finds this process's shard of a run, from --shard or from the MPI or Slurm launcher.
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

// Parses "I/N". Throws BadInput.
Shard parse_shard(const std::string& text);

struct Launched {
  Shard shard;                    // 1 of 1 without a launcher
  std::optional<int> local_rank;  // among the launcher's processes on this node
};

// `variable` reads the environment, like getenv. Throws BadInput if the launcher's variables are
// invalid.
Launched ask_launcher(const std::function<const char*(const char*)>& variable);

// Marks a shard's folder as in use, until this object is destroyed.
class RankLock {
 public:
  explicit RankLock(std::filesystem::path folder);
  ~RankLock();
  RankLock(const RankLock&) = delete;
  RankLock& operator=(const RankLock&) = delete;

  // mpirun kills all ranks when one fails, so a rank calls this before it exits with a failure. It
  // returns when no sibling folder is in use, or on an interrupt.
  void wait_for_peers() const;

 private:
  std::filesystem::path folder_;
  int descriptor_;
};

}  // namespace gpuharness
