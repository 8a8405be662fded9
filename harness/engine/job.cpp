#include "harness/engine/job.hpp"

#include <cstdlib>

#include "harness/loader/scripts.hpp"

namespace gpuharness {

// The installation's package takes the place of the current folder on Python's path, so that the
// worker and its supervisor are of one version.
std::vector<std::string> worker_command_for(const std::vector<std::string>& plugins) {
  if (!has_script(plugins)) return {installed_program(), worker_argument};
  const char* python = std::getenv("GPUHARNESS_PYTHON");
  const char* program =
      "import sys; sys.path = [sys.argv.pop(1), *filter(None, sys.path)]; "
      "from gpuharness.worker import serve; serve()";
  return {python == nullptr || *python == '\0' ? "python3" : python, "-u", "-c", program,
          installation() / "python"};
}

}  // namespace gpuharness
