// Gauge configurations with a known plaquette, written in each format from its description alone.
#pragma once

#include <string>

namespace test {

// The lattice is 3x4x5x6, so that a reader which confuses two axes gets another plaquette.
inline constexpr const char* flux_dims = "3x4x5x6";

// The links carry one quantum of flux round the y axis, and are then gauge-rotated at random.
double flux_plaquette(int colors);

struct NerscStyle {
  bool two_rows = false;
  int bits = 64;
  bool big_endian = true;
  bool names_byte_order = true;
  const char* newline = "\n";
};

std::string nersc_file(const NerscStyle& style = {});
std::string hirep_file(int colors = 3, bool quaternions = false, bool four_fermion = false);
std::string ildg_file(int bits = 64, bool with_format = true, bool with_checksum = true);

}  // namespace test
