#include "plugins/lattice/operation/field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpuharness/error.hpp"

namespace lattice {
namespace {

constexpr Coordinates default_extents{8, 8, 8, 16};
constexpr int default_colors = 3;

}  // namespace

int dimension(Representation representation, int colors) {
  switch (representation) {
    case Representation::adjoint:
      return colors * colors - 1;
    case Representation::symmetric:
      return colors * (colors + 1) / 2;
    case Representation::antisymmetric:
      return colors * (colors - 1) / 2;
    default:
      return colors;
  }
}

Field::Field(gh::Problem& p, FieldKind which) : kind{which} {
  read_lattice(p);
  const auto chosen = p.choice<Representation>(
      "representation", {"fundamental", "adjoint", "symmetric", "antisymmetric"},
      "the fermions' representation; gauge links are always fundamental");
  if (kind != FieldKind::gauge_links) representation = chosen;

  if (kind == FieldKind::spinors) {
    const bool is_special =
        p.choice<bool>("distribution", {"gaussian", "special"}, "how the inputs are generated");
    distribution = is_special ? Distribution::special : Distribution::gaussian;
  } else {
    read_link_options(p);
  }
  layout.reals_per_site = reals_per_site();

  const auto whole = static_cast<std::int64_t>(layout.reals());
  reals = p.size("reals", whole,
                 "the buffers' length; it may differ from the field's for special values");
  if (reals != layout.reals() && distribution != Distribution::special) {
    throw gh::BadInput{
        fmt::format(R"(this field has {} reals. Another length needs "distribution: special".)",
                    whole),
        "reals"};
  }
  offset = p.size("offset", 0, "reals by which the input is misaligned", {0, 63});
  output_offset = p.size("output_offset", 0, "the offset of the output", {0, 63});
}

// A file's extents and colours are the defaults. A parameter that contradicts them is an error.
void Field::read_lattice(gh::Problem& p) {
  const std::string path =
      kind == FieldKind::spinors
          ? ""
          : p.path("file", "a gauge configuration: NERSC, MILC, ILDG, SciDAC, HiRep or openQCD");
  const auto read_dims = [&](const Coordinates& fallback) {
    return layout.extents = p.extents("dims", fallback, "the lattice's extents in x, y, z and t");
  };
  const auto read_colors = [&](int fallback) {
    return colors =
               static_cast<int>(p.integer("colors", fallback, "N of SU(N)", {2, max_file_colors}));
  };
  GivenShape given;
  if (p.given("dims")) given.extents = read_dims(default_extents);
  if (p.given("colors")) given.colors = read_colors(default_colors);
  if (!path.empty()) file = open_gauge_file(path, given);
  if (!given.extents) read_dims(file ? file->extents : default_extents);
  if (!given.colors) read_colors(file ? file->colors : default_colors);

  if (file && layout.extents != file->extents) {
    throw gh::BadInput{fmt::format(R"({} holds a {} lattice. Leave "dims" out.)", path,
                                   fmt::join(file->extents, "x")),
                       "dims"};
  }
  if (file && colors != file->colors) {
    throw gh::BadInput{
        fmt::format(R"({} holds SU({}) links. Leave "colors" out.)", path, file->colors), "colors"};
  }
}

void Field::read_link_options(gh::Problem& p) {
  quaternions = p.boolean("quaternions", false, "store an SU(2) link as 4 reals");
  distribution = p.choice<Distribution>("distribution", {"warm", "hot", "pure_gauge", "special"},
                                        "how the links are generated when there is no file");
  epsilon = p.real("epsilon", 0.3, "warm links come from 1 + epsilon * Gaussian", {0, 1e6});
  reunitarise = p.boolean("reunitarise", false, "project a file's links onto SU(N) in double");

  const bool has_quaternion_form =
      representation == Representation::fundamental || representation == Representation::adjoint;
  if (quaternions && (colors != 2 || !has_quaternion_form)) {
    throw gh::BadInput{
        R"(quaternions need "colors: 2", and the fundamental or adjoint representation.)",
        "quaternions"};
  }
  if (file && p.given("distribution")) {
    throw gh::BadInput{R"(the links come from "file". Leave "distribution" out.)", "distribution"};
  }
}

std::size_t Field::reals_per_site() const {
  const auto d = static_cast<std::size_t>(dimension(representation, colors));
  if (kind == FieldKind::spinors) return 8 * d;
  if (quaternions) return 4 * 4;
  return 4 * (representation == Representation::adjoint ? d * d : 2 * d * d);
}

}  // namespace lattice
