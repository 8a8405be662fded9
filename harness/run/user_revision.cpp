#include "harness/run/user_revision.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// Nothing if the command fails. No command holds any text of the user's.
std::optional<std::string> output_of(const char* command) {
  FILE* pipe = popen(command, "re");
  if (pipe == nullptr) return std::nullopt;
  std::string text;
  std::array<char, 4096> chunk{};
  while (std::fgets(chunk.data(), chunk.size(), pipe) != nullptr) text += chunk.data();
  return pclose(pipe) == 0 ? std::optional{text} : std::nullopt;
}

}  // namespace

std::optional<Revision> user_revision() {
  if (const char* given = std::getenv("GPUHARNESS_REVISION"); given != nullptr && *given != '\0')
    return Revision{given, false, ""};
  const auto head = output_of("git log -1 --no-show-signature --format='%H %s' 2>/dev/null");
  const std::size_t gap = head ? head->find(' ') : std::string::npos;
  if (!head || gap == std::string::npos) return std::nullopt;
  // Many ranks may ask at once, so git must not lock the index to refresh it.
  const auto changes =
      output_of("git --no-optional-locks status --porcelain --untracked-files=no 2>/dev/null");
  return Revision{head->substr(0, gap), changes && !changes->empty(),
                  std::string{trim(std::string_view{*head}.substr(gap))}};
}

}  // namespace gpuharness
