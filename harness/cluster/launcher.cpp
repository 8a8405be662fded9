#include "harness/cluster/launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <thread>

#include "harness/common/errors.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/common/value.hpp"

namespace gpuharness {
namespace {

constexpr std::int64_t max_shards = 1'000'000;
constexpr const char* lock_name = ".running";

struct RankVariables {
  const char* size;
  const char* rank;
  const char* local_rank;
};

// mpirun is tried first, because it runs inside a Slurm step of its own. srun is recognised by
// SLURM_STEP_NUM_TASKS, because a plain batch script also has SLURM_PROCID and SLURM_NTASKS.
constexpr std::array<RankVariables, 3> launchers{
    {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
     {"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID"},
     {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID"}}};

}  // namespace

std::string Shard::folder_name() const { return fmt::format("shard-{}-of-{}", index, count); }

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(0);
  const std::int64_t count =
      slash == std::string::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > max_shards) {
    throw BadInput{fmt::format(
        R"("--shard" must be I/N, with I from 1 to N, as in 2/8, or auto, not "{}".)", text)};
  }
  return {static_cast<std::uint64_t>(index), static_cast<std::uint64_t>(count)};
}

Launched ask_launcher(const std::function<const char*(const char*)>& variable) {
  const auto number = [&](const char* name, std::int64_t min, std::int64_t max) {
    const char* text = variable(name);
    return static_cast<std::uint64_t>(integer_setting(name, text == nullptr ? "" : text, min, max));
  };
  Launched launched;
  Shard& shard = launched.shard;
  if (variable("SLURM_ARRAY_TASK_COUNT") != nullptr) {
    constexpr std::int64_t largest_id = 1 << 30;
    shard.count = number("SLURM_ARRAY_TASK_COUNT", 1, max_shards);
    const auto first = number("SLURM_ARRAY_TASK_MIN", 0, largest_id);
    const auto last = number("SLURM_ARRAY_TASK_MAX", static_cast<std::int64_t>(first), largest_id);
    const auto id = number("SLURM_ARRAY_TASK_ID", static_cast<std::int64_t>(first),
                           static_cast<std::int64_t>(last));
    // Slurm reports a step of 1 for a list such as 1,3,5, so the step is computed here. If the ids
    // are unevenly spaced, at least one task fails this check, and `merge` then reports its shard
    // as missing.
    const auto step = shard.count > 1 ? (last - first) / (shard.count - 1) : 1;
    if (step == 0 || first + (shard.count - 1) * step != last || (id - first) % step != 0) {
      throw BadInput{
          "this job array's ids are not evenly spaced, so the shard is unknown. Give --shard I/N."};
    }
    shard.index = (id - first) / step + 1;
  }
  for (const RankVariables& names : launchers) {
    if (variable(names.size) == nullptr) continue;
    const auto size = number(names.size, 1, max_shards);
    shard = {
        (shard.index - 1) * size + number(names.rank, 0, static_cast<std::int64_t>(size) - 1) + 1,
        shard.count * size};
    // srun also sets MPICH's variables, except for the local rank. Cray's launcher calls the local
    // rank PMI_LOCAL_RANK. The last name that is set wins.
    for (const char* local : {"SLURM_LOCALID", "PMI_LOCAL_RANK", names.local_rank}) {
      if (variable(local) != nullptr)
        launched.local_rank = static_cast<int>(number(local, 0, max_shards));
    }
    break;
  }
  return launched;
}

RankLock::RankLock(std::filesystem::path folder)
    : folder_{std::move(folder)},
      descriptor_{open((folder_ / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)} {
  flock(descriptor_, LOCK_EX | LOCK_NB);
}

RankLock::~RankLock() { close(descriptor_); }

void RankLock::wait_for_peers() const {
  flock(descriptor_, LOCK_UN);
  for (const auto& peer : std::filesystem::directory_iterator{folder_.parent_path()}) {
    const int lock = open((peer.path() / lock_name).c_str(), O_RDONLY | O_CLOEXEC);
    if (lock < 0) continue;
    while (flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           interrupting_signal() == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
    }
    close(lock);
  }
}

}  // namespace gpuharness
