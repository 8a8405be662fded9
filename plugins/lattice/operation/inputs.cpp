#include "plugins/lattice/operation/inputs.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "plugins/lattice/io/link_reader.hpp"
#include "plugins/lattice/operation/links.hpp"

namespace lattice {
namespace {

// A conversion is checked bit for bit, so a large one gains nothing from further input sets.
constexpr std::size_t max_varied_reals = 1 << 20;

template <class T>
using Bits = std::conditional_t<std::is_same_v<T, float>, std::uint32_t, std::uint64_t>;

// Values at which narrowing ties, overflows or underflows, or at which double rounding shows.
template <class T>
std::vector<T> edge_cases() {
  using Limits = std::numeric_limits<T>;
  constexpr double overflow = 0x1p128 - 0x1p103;
  std::vector<T> cases;
  for (const double size :
       {0.0, 1.0, 1 + 0x1p-24, 1 + 0x3p-24, 0x1p-24 + 0x1p-50, overflow,
        std::nextafter(overflow, 0.0), 0x1p-150, std::nextafter(0x1p-150, 1.0), 0x3p-150, 0x1p-126,
        1e-300, double{Limits::max()}, double{Limits::denorm_min()}, double{Limits::infinity()}}) {
    cases.insert(cases.end(), {static_cast<T>(size), static_cast<T>(-size)});
  }
  cases.push_back(Limits::quiet_NaN());
  // A NaN whose payload is in the lowest bit.
  cases.push_back(std::bit_cast<T>(std::bit_cast<Bits<T>>(Limits::infinity()) + 1));
  return cases;
}

// Returns random bits, a tie between two floats, a neighbour of such a tie, or an ordinary number.
template <class T>
T hard_to_round_number(gh::Random& random) {
  const std::uint64_t choice = random.bits() % 6;
  if (choice == 0) return std::bit_cast<T>(static_cast<Bits<T>>(random.bits()));
  if (choice > 3) return static_cast<T>(random.normal());
  const double some_float = std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
  const std::uint64_t tie = std::bit_cast<std::uint64_t>(some_float) | 1U << 28;
  return static_cast<T>(std::bit_cast<double>(tie + choice - 2));
}

template <class T>
void fill_special(const gh::Inputs& in, gh::Input<T> buffer, Operand operand) {
  const std::vector<T> edges = edge_cases<T>();
  in.fill(buffer, [&](std::size_t i, gh::Random& random) {
    if (i >= edges.size() * edges.size()) return hard_to_round_number<T>(random);
    return edges[operand == Operand::x ? i % edges.size() : i / edges.size()];
  });
}

// Each link, and each site's gauge rotation, uses its own part of the random sequence.
template <class T>
references::lattice::Links generated_links(const Field& field, const gh::Inputs& in,
                                           gh::Input<T> buffer) {
  const auto draw = [&field, &in, buffer](const Coordinates& site, int direction) {
    gh::Random random = in.random(buffer, (4 * field.layout.number(site) + direction) << 16);
    const bool is_warm = field.distribution == Distribution::warm;
    return random_link(field.colors, is_warm ? 1 : 0, is_warm ? field.epsilon : 1, random);
  };
  if (field.distribution != Distribution::pure_gauge) return draw;
  return [draw, &field](const Coordinates& site, int direction) -> Matrix {
    Coordinates next = site;
    next[direction] = (next[direction] + 1) % field.layout.extents[direction];
    return draw(site, 0).lazyProduct(draw(next, 0).adjoint());
  };
}

// The padding stays zero.
template <class T>
void store_links(const Field& field, const references::lattice::Links& links, std::span<T> stored) {
  const LinkFormat format{field.colors, field.representation, field.quaternions};
  gh::parallel_ranges(field.layout.sites(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<double> reals;
    for (std::size_t number = begin; number < end; ++number) {
      const Coordinates site = field.layout.site(number);
      for (int direction = 0; direction < 4; ++direction) {
        const Matrix link = links(site, direction);
        // The zero links of an open boundary stay zero.
        const bool is_projected = field.reunitarise && !link.isZero(0);
        format.reals_of(is_projected ? projected_onto_group(link) : link, reals);
        T* first = &stored[field.layout.first_real(site, direction)];
        for (std::size_t c = 0; c < reals.size(); ++c)
          first[Layout::lanes * c] = static_cast<T>(reals[c]);
      }
    }
  });
}

}  // namespace

template <class T>
void fill_field(const Field& field, const gh::Inputs& in, gh::Input<T> buffer, Operand operand) {
  if (field.distribution == Distribution::special) {
    fill_special(in, buffer, operand);
  } else if (field.distribution == Distribution::gaussian) {
    in.fill(buffer, [](std::size_t, gh::Random& random) { return random.normal(); });
    if (field.reals <= max_varied_reals) in.vary(buffer);
  } else {
    store_links(field, field.file ? read_links(*field.file) : generated_links(field, in, buffer),
                in[buffer]);
  }
}

template void fill_field(const Field&, const gh::Inputs&, gh::Input<float>, Operand);
template void fill_field(const Field&, const gh::Inputs&, gh::Input<double>, Operand);

}  // namespace lattice
