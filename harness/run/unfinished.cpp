#include "harness/run/unfinished.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/report/writers.hpp"
#include "harness/run/output_folder.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// Where the file system has no locks, the run goes ahead without one.
int lock_mark(const fs::path& folder) {
  const fs::path mark = folder / unfinished_file;
  const int descriptor = open(mark.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0)
    throw BadInput{fmt::format("{}: cannot be written: {}.", mark.string(), std::strerror(errno))};
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return descriptor;
  close(descriptor);
  throw BadInput{folder.string() +
                 ": another run is writing here. Give another --out, or --shard auto to share the "
                 "cases among the tasks of mpirun or Slurm."};
}

}  // namespace

UnfinishedMark::UnfinishedMark(const fs::path& folder, const Environment& environment)
    : was_there_{fs::exists(folder / unfinished_file)}, descriptor_{lock_mark(folder)} {
  std::ofstream{folder / unfinished_file}
      << "This gpuharness run has not finished. If `run` was stopped, the same command with "
         "--resume goes on.\n";

  // The partial results of an interrupted run must not replace the last complete ones.
  const bool keeps_previous = was_there_ && fs::exists(folder / previous_results_file);
  if (!keeps_previous && fs::exists(folder / "results.json"))
    fs::rename(folder / "results.json", folder / previous_results_file);
  for (const std::string& name : report_files()) fs::remove(folder / name);

  Results none;
  none.environment = environment;
  none.environment.interrupted = true;
  write_file(folder / "summary.md", [&](std::ostream& out) { write_markdown(out, none); });
  write_file(folder / "junit.xml", [&](std::ostream& out) { write_junit(out, none); });
}

UnfinishedMark::~UnfinishedMark() { close(descriptor_); }

void mark_as_finished(const fs::path& folder) {
  std::error_code left_behind;
  if (!fs::remove(folder / unfinished_file, left_behind)) return;
  for (const char* name : {previous_results_file, previous_journal_file})
    fs::remove(folder / name, left_behind);
}

}  // namespace gpuharness
