#include "tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

constexpr const char* results_file = "reports/latest/results.json";

std::filesystem::file_time_type time_of_results(const Folder& folder) {
  std::error_code absent;
  return last_write_time(folder / results_file, absent);
}

// For each process, the time of the results that were there before it.
std::map<pid_t, std::filesystem::file_time_type> earlier_results;

}  // namespace

const nlohmann::json& Ran::only_case(const std::string& part_of_id) const {
  if (results.is_null()) throw std::runtime_error{"the run wrote no results:\n" + err};
  std::vector<const nlohmann::json*> found;
  for (const nlohmann::json& it : results.at("cases")) {
    if (it.at("id").get<std::string>().find(part_of_id) != std::string::npos) found.push_back(&it);
  }
  if (found.size() == 1) return *found.front();
  throw std::runtime_error{std::to_string(found.size()) + " ids hold \"" + part_of_id + '"'};
}

pid_t start(const Folder& folder, const Arguments& command) {
  const auto earlier = time_of_results(folder);
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, ".out", O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, ".err", O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  // A shell starts background jobs with SIGINT ignored, and a child would inherit that.
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  setenv("XDG_CACHE_HOME", (folder / ".cache").c_str(), 1);
#ifdef GPUHARNESS_HOST_ALONE
  setenv("CUDA_VISIBLE_DEVICES", "", 1);  // such a build refuses to pass over a GPU
#endif
  pid_t process = 0;
  // glibc 2.28 has no file action that changes the child's folder.
  const std::filesystem::path own_folder = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const int error = posix_spawnp(&process, argv[0], &files, &attributes, argv.data(), environ);
  std::filesystem::current_path(own_folder);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error{"cannot start " + command.front()};
  earlier_results[process] = earlier;
  return process;
}

Ran finish(const Folder& folder, pid_t process) {
  int status = 0;
  rusage usage{};
  if (wait4(process, &status, 0, &usage) != process) throw std::runtime_error{"wait4 failed"};
  Ran ran{WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), contents_of(folder / ".out"),
          contents_of(folder / ".err"), nullptr, static_cast<std::size_t>(usage.ru_maxrss) * 1024};
  if (exists(folder / results_file) && time_of_results(folder) != earlier_results.at(process)) {
    ran.results = nlohmann::json::parse(contents_of(folder / results_file));
  }
  return ran;
}

std::string program_path() { return product_root() / "bin/gpuharness"; }

std::string shipped_config(const std::string& name) {
  return product_root() / "share/gpuharness/configs" / name;
}

std::string test_plugin(const std::string& name) {
  return product_root() / "libexec/gpuharness" / ("lib" + name + ".so");
}

Ran run_program(const Folder& folder, Arguments arguments) {
  arguments.insert(arguments.begin(), program_path());
  return finish(folder, start(folder, arguments));
}

Ran run_with_variables(const Folder& folder, Arguments variables, const Arguments& arguments) {
  variables.insert(variables.begin(), "env");
  variables.push_back(program_path());
  variables.insert(variables.end(), arguments.begin(), arguments.end());
  return finish(folder, start(folder, variables));
}

Ran run_config(const Folder& folder, const std::string& yaml, Arguments options) {
  folder.write("test.yaml", yaml);
  options.insert(options.begin(), {"run", "test.yaml"});
  return run_program(folder, std::move(options));
}

Ran run_config(const std::string& yaml, Arguments options) {
  return run_config(Folder{}, yaml, std::move(options));
}

bool comes_to_print(const Folder& folder, const std::string& text) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (contents_of(folder / ".err").find(text) != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return false;
}

boost::test_tools::assertion_result contains(const std::string& text, const std::string& part) {
  boost::test_tools::assertion_result result{text.find(part) != std::string::npos};
  if (!result) result.message() << "\nwanted: " << part << "\nin: " << text;
  return result;
}

boost::test_tools::assertion_result exits_with(const Ran& ran, int status) {
  boost::test_tools::assertion_result result{ran.status == status};
  if (!result) result.message() << "\nthe status is " << ran.status << '\n' << ran.out << ran.err;
  return result;
}

}  // namespace test
