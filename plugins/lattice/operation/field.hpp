// The field that a conversion acts on, from the operation's parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "gpuharness/problem.hpp"
#include "plugins/lattice/io/gauge_file.hpp"
#include "plugins/lattice/operation/layout.hpp"

namespace lattice {

enum class FieldKind : std::uint8_t { gauge_links, represented_links, spinors };
enum class Representation : std::uint8_t { fundamental, adjoint, symmetric, antisymmetric };

// Spinors are gaussian or special; links are any of the others.
enum class Distribution : std::uint8_t { warm, hot, pure_gauge, special, gaussian };

int dimension(Representation representation, int colors);

struct Field {
  Field(gh::Problem& p, FieldKind which);

  // Whether the field holds SU(N) links, so that it has a plaquette.
  [[nodiscard]] bool is_gauge_field() const {
    return kind == FieldKind::gauge_links && distribution != Distribution::special;
  }

  FieldKind kind;
  int colors = 3;
  Representation representation = Representation::fundamental;  // of the stored links or spinors
  bool quaternions = false;
  Distribution distribution = Distribution::warm;
  double epsilon = 0;
  std::optional<GaugeFile> file;
  bool reunitarise = false;
  Layout layout;
  std::size_t reals = 0;  // the length of each buffer
  std::size_t offset = 0;
  std::size_t output_offset = 0;

 private:
  void read_lattice(gh::Problem& p);
  void read_link_options(gh::Problem& p);
  [[nodiscard]] std::size_t reals_per_site() const;
};

}  // namespace lattice
