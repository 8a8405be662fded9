// Gauge configurations with a known plaquette, written in each format from its description alone.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace test {

// Links that carry one quantum of flux round the y axis, and are then gauge-rotated at random. The
// extents all differ, so that a reader which confuses two axes gets another plaquette.
struct Flux {
  int colors = 3;
  bool is_open = false;  // the time links of the last slice are zero
  std::array<std::int64_t, 4> extents{3, 4, 5, 6};

  [[nodiscard]] std::int64_t sites() const;
  [[nodiscard]] std::string dims() const;
  [[nodiscard]] double plaquette() const;
};

inline constexpr Flux even_flux{.extents = {6, 4, 2, 8}};

struct NerscStyle {
  bool two_rows = false;
  int bits = 64;
  bool big_endian = true;
  bool names_byte_order = true;
  const char* newline = "\n";
};

enum class Description : std::uint8_t { ildg, scidac, none };

struct LimeStyle {
  Description description = Description::ildg;
  int bits = 64;
  bool with_checksum = true;
  bool two_rows = false;
};

std::string nersc_file(const NerscStyle& style = {}, const Flux& flux = {});
std::string hirep_file(const Flux& flux = {}, bool quaternions = false, bool four_fermion = false);
std::string milc_file(bool big_endian = true);
std::string openqcd_file(const Flux& flux = even_flux);
std::string lime_file(const LimeStyle& style = {}, const Flux& flux = {});
std::string lime_record(std::string type, std::string data);

}  // namespace test
