#include "plugins/cert/io/dae/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "plugins/cert/io/sanitized.hpp"
#include "plugins/cert/io/words.hpp"

namespace cert::dae {
namespace {

// These limits are needed because a node may instance another many times, or instance itself.
constexpr std::size_t max_node_depth = 256;
constexpr std::size_t max_scene_elements = 1 << 18;

// Returns the element's unit in metres, or `fallback` if it states none.
double metres_in(const Document& document, pugi::xml_node element, double fallback) {
  const pugi::xml_node unit = element.child("asset").child("unit");
  if (unit.empty()) return fallback;
  const std::string_view text = unit.attribute("meter").as_string("1");
  // The FBX exporter writes this number with its locale's decimal comma.
  std::string with_point{text};
  std::ranges::replace(with_point, ',', '.');
  const Words words = words_of(with_point);
  const double metres = words.size() == 1 ? real_of(words[0]).value_or(0) : 0;
  if (metres > 0) return metres;
  document.refuse(unit,
                  fmt::format(R"(has the meter "{}", which is not a length such as 0.001)", text));
}

Eigen::Affine3d transform_of(const Document& document, pugi::xml_node element) {
  const std::string_view name = element.name();
  const std::vector<double> v = document.reals(element);
  const auto require_count = [&](std::size_t count) {
    if (v.size() == count) return;
    document.refuse(element, fmt::format("has {} numbers, and needs {}", v.size(), count));
  };
  if (name == "matrix") {
    require_count(16);
    const Eigen::Matrix<double, 4, 4, Eigen::RowMajor> matrix{v.data()};
    if ((matrix.row(3) - Eigen::RowVector4d::UnitW()).norm() > 1e-5) {
      document.refuse(element, "does not end in 0 0 0 1. Write it row by row");
    }
    return Eigen::Affine3d{matrix.topRows<3>()};
  }
  require_count(name == "rotate" ? 4 : 3);
  const Eigen::Vector3d vector{v.data()};
  if (name == "translate") return Eigen::Affine3d{Eigen::Translation3d{vector}};
  if (name == "scale") return Eigen::Affine3d{vector.asDiagonal()};
  if (v[3] == 0) return Eigen::Affine3d::Identity();
  if (vector.norm() == 0) document.refuse(element, "has no axis");
  return Eigen::Affine3d{Eigen::AngleAxisd{v[3] * std::numbers::pi / 180, vector.normalized()}};
}

class SceneWalk {
 public:
  explicit SceneWalk(const Document& document)
      : document_{document}, metres_{metres_in(document, document.root(), 1)} {}

  std::vector<Placement> from(pugi::xml_node scene) && {
    visit(scene, Eigen::Affine3d{Eigen::UniformScaling{metres_}}, {}, 0);
    return std::move(placements_);
  }

 private:
  // `unsupported` is a transform of an ancestor that we cannot read. It is an error only if it
  // applies to a geometry.
  void visit(pugi::xml_node node, Eigen::Affine3d transform, pugi::xml_node unsupported,
             std::size_t depth) {
    if (depth > max_node_depth) {
      document_.refuse(node,
                       fmt::format("contains itself, or is over {} nodes deep", max_node_depth));
    }
    require_one_unit(node);
    for (const pugi::xml_node child : node) {
      if (++elements_ > max_scene_elements) {
        throw BadMesh{fmt::format("has a scene of more than {} elements", max_scene_elements)};
      }
      const std::string_view name = child.name();
      if (name == "lookat" || name == "skew") unsupported = child;
      if (name == "matrix" || name == "translate" || name == "rotate" || name == "scale") {
        transform = transform * known_transform(child);
      }
    }
    for (const pugi::xml_node child : node) {
      const std::string_view name = child.name();
      if (name == "node") visit(child, transform, unsupported, depth + 1);
      if (name == "instance_node") {
        visit(document_.instanced_by(child), transform, unsupported, depth + 1);
      }
      if (name == "instance_geometry") place(document_.instanced_by(child), transform, unsupported);
      if (name == "instance_controller") {
        document_.refuse(child, "is a skinned or morphed mesh. Export it as a rigid one");
      }
    }
  }

  void place(pugi::xml_node geometry, const Eigen::Affine3d& transform,
             pugi::xml_node unsupported) {
    if (!unsupported.empty())
      document_.refuse(unsupported, "is not supported. Export it as a <matrix>");
    require_one_unit(geometry);
    placements_.push_back({geometry, transform});
  }

  // An element is read once, however often it is instanced.
  const Eigen::Affine3d& known_transform(pugi::xml_node element) {
    if (!transforms_.contains(element)) transforms_[element] = transform_of(document_, element);
    return transforms_[element];
  }

  void require_one_unit(pugi::xml_node element) const {
    if (metres_in(document_, element, metres_) == metres_) return;
    document_.refuse(element, "has another unit than the file. Export the file in one unit");
  }

  const Document& document_;
  double metres_;
  std::size_t elements_ = 0;
  std::map<pugi::xml_node, Eigen::Affine3d> transforms_;
  std::vector<Placement> placements_;
};

}  // namespace

std::vector<Placement> placements_in(const Document& document) {
  const pugi::xml_node instance = document.root().child("scene").child("instance_visual_scene");
  if (instance.empty()) throw BadMesh{"has no <scene> with an <instance_visual_scene>"};
  return SceneWalk{document}.from(document.instanced_by(instance));
}

}  // namespace cert::dae
