// Operations whose parameters set their buffers' shapes and types in different ways. They are only
// ever opened.
#include "gpuharness/plugin.hpp"

namespace {

gh_type chosen_type(gh::Problem& p, const char* name, std::initializer_list<const char*> words,
                    const std::vector<gh_type>& types) {
  return types.at(p.choice<std::size_t>(name, words));
}

void declare_product(gh::Problem& p) {
  const gh_type type =
      chosen_type(p, "precision", {"half", "brain", "tf32", "f32", "double", "emulated"},
                  {GH_F16, GH_BF16, GH_F32, GH_F32, GH_F64, GH_F64});
  const std::size_t m = p.size("m", 64);
  const std::size_t k = p.size("k", static_cast<std::int64_t>(m));
  p.input("a", type, {m, k});
  p.input("b", type, {k, p.size("n", 64)});
}

void declare_sparse(gh::Problem& p) {
  const gh_type index = chosen_type(p, "index", {"i32", "i64"}, {GH_I32, GH_I64});
  const gh_type value = chosen_type(p, "value", {"f32", "f64"}, {GH_F32, GH_F64});
  const std::size_t rows = p.size("rows", 100);
  p.input("starts", index, rows + 1);
  p.input("values", value, rows * p.size("per_row", 10));
}

void declare_volume(gh::Problem& p) {
  const auto [x, y] = p.extents<2>("grid", {8, 8});
  p.input<float>("field", {static_cast<std::size_t>(y), static_cast<std::size_t>(x)});
  p.input<float>("signal", std::size_t{1} << p.size("levels", 10, "", {0, 30}));
  p.input<float>("padded", (p.size("points", 100) + 3) / 4 * 4);
  p.path("notes");
}

template <void (*declare)(gh::Problem&)>
struct Declared {
  explicit Declared(gh::Problem& p) {
    declare(p);
    p.output<float>("out", 1);
  }
};

template <void (*declare)(gh::Problem&)>
void add(gh::Plugin& plugin, const char* name) {
  plugin.operation<Declared<declare>>(name, [](const Declared<declare>&, gh::Reference&) {});
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "shapes") {
  add<declare_product>(plugin, "product");
  add<declare_sparse>(plugin, "sparse");
  add<declare_volume>(plugin, "volume");
}
