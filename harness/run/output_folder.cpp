#include "harness/run/output_folder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cctype>
#include <iostream>
#include <map>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// Files are recognised by their content, which also works for copies and for earlier releases. Each
// pattern is matched against the start of the file, with its white space removed.
bool was_written_by_gpuharness(const fs::path& file) {
  constexpr const char* results = R"({"schema_version":*,"environment":{*)";
  constexpr const char* journal = R"({"gpuharness_journal":*)";
  static const std::map<std::string, const char*> patterns{
      {"results.json", results},
      {previous_results_file, results},
      {"audit.json", results},
      {journal_file, journal},
      {previous_journal_file, journal},
      {unfinished_file, "Thisgpuharnessrun*"},
      {"benchmark.json", R"({"context":*"executable":"gpuharness"*)"},
      {"junit.xml", R"(*<testsuitesname="gpuharness"*)"},
      {"report.html", "*<title>gpuharness:*"},
      {"results.csv", "id,op,variant,backend,status,reason,*"},
      {"summary.md", "##gpuharness:*"},
      {"tuned.yaml", "#*`gpuharnesstune`*"}};
  std::error_code unreachable;
  if (!fs::is_regular_file(file, unreachable)) return false;
  std::string start(1024, '\0');
  std::ifstream in = open_for_reading(file);
  start.resize(in.read(start.data(), std::ssize(start)).gcount());
  if (start.empty()) return true;  // a full disk can leave it empty, and nothing is lost
  std::erase_if(start, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return glob_matches(patterns.at(file.filename()), start);
}

void check_replaceable(const fs::path& file, const Paths& inputs) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(file, absent))) return;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(file, input, absent)) continue;
    throw BadInput{file.string() +
                   ": this command reads it, and would overwrite it. Give another --out."};
  }
  if (was_written_by_gpuharness(file)) return;
  throw BadInput{file.string() +
                 ": gpuharness did not write this file, and would overwrite it. Move it, or give "
                 "another --out."};
}

fs::path without_final_slash(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

// Creating a folder is atomic, so runs that start in the same second get different names.
fs::path make_run_folder(const fs::path& parent, std::time_t time, const std::string& label) {
  const std::string name =
      fmt::format("{:%Y-%m-%dT%H-%M-%SZ}{}{}", fmt::gmtime(time), label.empty() ? "" : "-", label);
  for (int number = 1;; ++number) {
    fs::path folder = parent / (number == 1 ? name : fmt::format("{}-{}", name, number));
    std::error_code error;
    if (fs::create_directory(folder, error)) return folder;
    if (error && error != std::errc::file_exists)
      throw BadInput{fmt::format("{}: cannot be made: {}.", folder.string(), error.message())};
  }
}

// If reports/latest is a real folder and not a link, this renames it like any other run's folder.
void rename_real_latest_folder(const fs::path& latest) {
  struct stat found{};
  if (lstat(latest.c_str(), &found) != 0 || S_ISLNK(found.st_mode)) return;
  if (!S_ISDIR(found.st_mode)) {
    throw BadInput{
        latest.string() +
        ": is a file, where the link to the newest run belongs. Move it, or give --out."};
  }
  const fs::path kept = make_run_folder(latest.parent_path(), found.st_mtime, "");
  std::error_code error;
  // The trailing slash keeps this from moving a link that another run has just made.
  fs::rename(latest / "", kept, error);
  if (!error) return;
  std::error_code ignored;
  fs::remove(kept, ignored);
  if (fs::is_directory(fs::symlink_status(latest, ignored))) {
    throw BadInput{fmt::format("{}: cannot be renamed to keep its run: {}. Give another --out.",
                               latest.string(), error.message())};
  }
}

// A failure is only a warning, because some file systems have no symbolic links.
void point_link_at(const fs::path& latest, const fs::path& folder) {
  const fs::path fresh = folder / ".latest";
  std::error_code error;
  fs::create_directory_symlink(folder.filename(), fresh, error);
  if (!error) fs::rename(fresh, latest, error);
  if (!error) return;
  std::cerr << printable(fmt::format("{}: cannot be linked to {}: {}.", latest.string(),
                                     folder.string(), error.message()))
            << '\n';
  fs::remove(fresh, error);
}

}  // namespace

FileNames derived_report_files() {
  return {"report.html", "summary.md", "junit.xml", "results.csv", "benchmark.json"};
}

FileNames report_files() {
  FileNames files = derived_report_files();
  files.emplace_back("results.json");
  return files;
}

FileNames run_files() {
  FileNames files = report_files();
  files.insert(files.end(),
               {journal_file, previous_journal_file, previous_results_file, unfinished_file});
  return files;
}

bool is_latest_link(const fs::path& path) {
  const fs::path name = without_final_slash(path);
  return name.filename() == "latest" && name.parent_path().filename() == "reports";
}

fs::path without_latest_link(const fs::path& path) {
  fs::path resolved;
  for (const fs::path& part : path) {
    resolved /= part;
    if (part != "latest" || !is_latest_link(resolved)) continue;
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(resolved, not_a_link);
    if (!not_a_link) resolved = resolved.parent_path() / target;
  }
  return resolved;
}

fs::path open_folder_itself(const fs::path& folder, const FileNames& files, const Paths& inputs) {
  prepare_folder(folder);
  for (const std::string& name : files) check_replaceable(folder / name, inputs);
  return folder;
}

fs::path open_output_folder(const fs::path& out, const std::string& label, const FileNames& files,
                            const Paths& inputs) {
  if (!is_latest_link(out)) return open_folder_itself(out, files, inputs);
  const fs::path latest = without_final_slash(out);
  prepare_folder(latest.parent_path());
  rename_real_latest_folder(latest);
  fs::path folder = make_run_folder(latest.parent_path(), std::time(nullptr), label);
  point_link_at(latest, folder);
  return folder;
}

}  // namespace gpuharness
