#include "gpuharness/plugin.hpp"

#include "plugins/lattice/conversion.hpp"
#include "plugins/lattice/inputs.hpp"
#include "plugins/lattice/metrics.hpp"
#include "references/lattice/rounding.hpp"

namespace lattice {
namespace {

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

template <class R>
void reference(const Conversion<R>& conversion, gh::Reference& ref) {
  namespace exact = references::lattice;
  const auto x = ref[conversion.input];
  gh::parallel_for(x.size(), [&](std::size_t i) {
    double y = x[i];
    if constexpr (std::is_same_v<R, Narrow>) y = exact::nearest_float(x[i]);
    if constexpr (std::is_same_v<R, AddNarrowed>)
      y = exact::add_narrowed(ref[conversion.addend][i], x[i]);
    if constexpr (std::is_same_v<R, AddWidened>) y += ref[conversion.addend][i];
    ref.expect_bits(conversion.output, i, static_cast<typename R::To>(y));  // exact
  });
  for (const auto& [name, value] : gauge_metrics(conversion.field, x, "_in"))
    ref.metric(name.c_str(), value);
}

template <class R>
void review(const Conversion<R>& conversion, gh::Review& result) {
  for (const auto& [name, value] :
       gauge_metrics(conversion.field, result[conversion.output], "_out")) {
    result.metric(name.c_str(), value);
  }
}

template <class R>
void launch_host(const Arrays<R>& arrays, gh::Launch& on) {
  const auto* x = on[arrays.input];
  auto* y = on[arrays.output];
  const auto stage = on.stage(arrays.name);
  gh::parallel_for(arrays.input.count, [=](std::size_t i) { R::apply(x[i], y[i]); });
}

template <class R>
void add(gh::Plugin& plugin, const char* name, FieldKind kind, const char* summary) {
  auto operation = plugin.operation<Conversion<R>>(name, reference<R>, name, kind);
  operation.summary(summary)
      .inputs(generate<R>)
      .cuda("original", GH_IF_CUDA(launch_original<R>))
      .cuda("tuned", GH_IF_CUDA(launch_tuned<R>))
      .host("host", launch_host<R>);
  if (kind == FieldKind::gauge_links) operation.review(review<R>);
}

}  // namespace
}  // namespace lattice

GPUHARNESS_PLUGIN(plugin, "lattice") {
  using namespace lattice;
  using enum FieldKind;
  add<Narrow>(plugin, "assign_ud2u", gauge_links, "gauge links, double to float");
  add<Widen>(plugin, "assign_u2ud", gauge_links, "gauge links, float to double");
  add<Narrow>(plugin, "assign_ud2u_f", represented_links, "represented links, double to float");
  add<Widen>(plugin, "assign_u2ud_f", represented_links, "represented links, float to double");
  add<Narrow>(plugin, "assign_sd2s", spinors, "spinors, double to float");
  add<Widen>(plugin, "assign_s2sd", spinors, "spinors, float to double");
  add<AddNarrowed>(plugin, "add_assign_sd2s", spinors,
                   "spinors, float y += double x, rounding twice");
  add<AddWidened>(plugin, "add_assign_s2sd", spinors, "spinors, double y += float x");
}
