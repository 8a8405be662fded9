// Operations on the 16-bit and complex types, and variants for another plugin's operation.
#include "gpuharness/plugin.hpp"

namespace {

enum class Fault : std::uint8_t { none, imprecise, short_by_one, long_by_one };

template <class T>
struct Triple {
  explicit Triple(gh::Problem& p)
      : n{p.size("n", 1000)},
        fault{p.choice<Fault>("fault", {"none", "imprecise", "short_by_one", "long_by_one"})},
        x{p.input<T>("x", n, {.values = gh::uniform(1, 2)})},
        y{p.output<T>("y", n)} {}
  std::size_t n;
  Fault fault;
  gh::Input<T> x;
  gh::Output<T> y;
};

template <class T>
void add_triple(gh::Plugin& plugin, const char* name) {
  const auto reference = [](const Triple<T>& op, gh::Reference& ref) {
    for (std::size_t i = 0; i < op.n; ++i) {
      ref.expect_elementwise(op.y, i, {3.0 * gh::widened(ref[op.x][i])}, 1);
    }
  };
  const auto launch = [](const Triple<T>& op, gh::Launch& on) {
    const double slip = op.fault == Fault::imprecise ? 8 * gh::precision_of<T>().unit_roundoff : 0;
    for (std::size_t i = 0; i < op.n - (op.fault == Fault::short_by_one ? 1 : 0); ++i) {
      on[op.y][i] = static_cast<T>(3 * (1 + slip) * gh::widened(on[op.x][i]));
    }
    if (op.fault == Fault::long_by_one) on[op.y][op.n] = T{};
  };
  plugin.operation<Triple<T>>(name, reference).host("host", launch);
}

// Its set-up asks a question of the problem, and reports the answer as the reason to skip it.
template <class Ask>
auto asking(Ask ask) {
  return [=](gh::Setup& setup) -> gh::Launcher { throw gh::Unsupported{ask(setup)}; };
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "trials") {
  add_triple<gh::Half>(plugin, "f16");
  add_triple<gh::BFloat16>(plugin, "bf16");
  add_triple<std::complex<float>>(plugin, "c64");
  add_triple<std::complex<double>>(plugin, "c128");

  using std::to_string;
  const auto everything = [](gh::Setup& s) {
    return s.text("dtype") + " " + to_string(s.real("init")) + " " + to_string(s.real("n")) + " " +
           to_string(s.input_shape("input").at(0)) + " " + to_string(s.output("output").count) +
           (s.boolean("in_place") ? " in place" : "");
  };
  plugin.extend("scan/inclusive_sum")
      .host("everything", asking(everything),
            {.knobs = {{"listed", 2, {1, 99}, "", {8, 2, 8}},
                       {"narrow", 0, {-1, 14}},
                       {"broad", 3, {0, 16}},
                       {"endless", 5, {}}}})
      .host("no_parameter", asking([](gh::Setup& s) { return s.text("dtypo"); }))
      .host("no_buffer", asking([](gh::Setup& s) { return to_string(s.input("output").count); }))
      .host("no_integer", asking([](gh::Setup& s) { return to_string(s.integer("dtype")); }));
}
