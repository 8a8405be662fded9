// A conversion's buffers, and the generator of its inputs.
#pragma once

#include <algorithm>

#include "gpuharness/problem.hpp"
#include "plugins/lattice/common/conversion.hpp"
#include "plugins/lattice/operation/inputs.hpp"

namespace lattice {

template <class R>
struct Conversion : Arrays<R> {
  using From = typename R::From;
  using To = typename R::To;

  Conversion(gh::Problem& p, const char* kernel_name, FieldKind kind) : field{p, kind} {
    this->name = kernel_name;
    this->sites = std::max<std::size_t>(gh::ceil_div(field.reals, field.layout.reals_per_site), 1);
    this->input = p.input<From>("input", field.reals, {.offset = field.offset});
    if constexpr (R::adds) {
      const auto sum = p.inout<To>("output", field.reals, {.offset = field.output_offset});
      this->output = static_cast<const gh::Output<To>&>(sum);
      addend = sum.before;
    } else {
      this->output = p.output<To>("output", field.reals, {.offset = field.output_offset});
    }
    p.work({.bytes = field.reals * (sizeof(From) + (R::adds ? 2 : 1) * sizeof(To)),
            .flops = R::adds ? field.reals : 0,
            .items = field.reals,
            .flop_type = gh::type_of<To>()});
  }

  Field field;
  gh::Input<To> addend;  // the output before the launch, for the rules that add
};

template <class R>
void generate(const Conversion<R>& conversion, gh::Inputs& in) {
  fill_field(conversion.field, in, conversion.input, Operand::x);
  if constexpr (R::adds) fill_field(conversion.field, in, conversion.addend, Operand::y);
}

}  // namespace lattice
