#include "harness/run/user_revision.hpp"

#include <cstdlib>

#include "harness/common/child_process.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {

std::optional<Revision> user_revision() {
  if (const char* given = std::getenv("GPUHARNESS_REVISION"); given != nullptr && *given != '\0')
    return Revision{given, false, ""};
  const auto head = output_of({"git", "log", "-1", "--no-show-signature", "--format=%H %s"});
  const std::size_t gap = head ? head->find(' ') : std::string::npos;
  if (!head || gap == std::string::npos) return std::nullopt;
  // Many ranks may ask at once, so git must not lock the index to refresh it.
  const auto changes =
      output_of({"git", "--no-optional-locks", "status", "--porcelain", "--untracked-files=no"});
  return Revision{head->substr(0, gap), changes && !changes->empty(),
                  std::string{trim(std::string_view{*head}.substr(gap))}};
}

}  // namespace gpuharness
