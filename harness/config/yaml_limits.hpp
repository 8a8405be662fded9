// Bounds on a config's cost. They are checked on the parser's events, before any node is built.
#pragma once

#include <cstddef>
#include <istream>
#include <string>

namespace gpuharness {

inline constexpr std::size_t most_config_bytes = 1 << 20;
inline constexpr std::size_t most_config_values = 200'000;  // with the aliases expanded
inline constexpr std::size_t most_map_keys = 1000;
inline constexpr std::size_t longest_config_value = 4096;
inline constexpr std::size_t deepest_config_nesting = 32;

// The whole text. Throws BadInput if it passes a limit, and YAML::Exception if it is not YAML.
std::string read_within_limits(std::istream& in, const std::string& file);

}  // namespace gpuharness
