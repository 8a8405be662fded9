// A problem as a config writes it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "harness/common/written_path.hpp"

namespace gpuharness {

// One of the SDK's distributions, with its two arguments.
struct NamedDistribution {
  enum class Kind : std::uint8_t { uniform, normal, integers, log_uniform };

  Kind kind = Kind::uniform;
  std::array<double, 2> arguments{};
};

constexpr auto words_of(NamedDistribution::Kind /*unused*/) {
  return std::array{"uniform", "normal", "integers", "log_uniform"};
}

// What stands in for the operation's reference.
struct ExpectedSource {
  std::map<std::string, std::string> files;  // by output: FILE or FILE:MEMBER
  std::optional<std::string> variant;        // a trusted one, for the outputs that have no file
  std::optional<double> rtol;
  std::optional<double> atol;

  [[nodiscard]] bool is_used() const { return variant || !files.empty(); }
};

struct ProblemRequest {
  std::string op;
  std::map<std::string, std::string> params;
  std::map<std::string, std::string> inputs;               // by input: FILE or FILE:MEMBER
  std::string folder;                                      // the base of relative paths
  std::map<std::string, NamedDistribution> distributions;  // by input
  ExpectedSource expected;

  // The result is not normalised, because `link/..` need not be the folder that holds the link.
  [[nodiscard]] std::filesystem::path resolve(const std::string& path) const {
    return std::filesystem::path{folder} / expand_path(path);
  }
};

// With the operation's default parameters.
inline ProblemRequest request_for(const std::string& op) {
  ProblemRequest request;
  request.op = op;
  return request;
}

}  // namespace gpuharness
