// An operation with a value for each parameter: its buffers and its work.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/common/element_type.hpp"
#include "harness/common/npy.hpp"
#include "harness/common/value.hpp"
#include "harness/common/written_path.hpp"
#include "harness/loader/loaded_plugins.hpp"

namespace gpuharness {

// A problem as a config writes it.
struct ProblemRequest {
  std::string op;
  std::map<std::string, std::string> params;
  std::map<std::string, std::string> inputs;  // buffer name, FILE or FILE:MEMBER
  std::string folder;                         // what relative paths start from

  // Not shortened: `link/..` need not be the folder that holds the link.
  [[nodiscard]] std::filesystem::path resolve(const std::string& path) const {
    return std::filesystem::path{folder} / expand_path(path);
  }
};

struct Parameter {
  std::string name;
  std::string help;
  std::string accepts;
  Value value;
  bool is_path = false;
};

struct BufferSpec {
  std::string name;
  ArrayLayout layout;
  std::size_t count = 0;
  std::size_t offset = 0;  // elements
  bool is_output = false;
  bool is_constant = false;
  std::optional<std::size_t> overwrites;  // the input whose memory this output uses

  [[nodiscard]] std::size_t element_bytes() const { return element_types.at(layout.type).bytes; }
  [[nodiscard]] std::size_t bytes() const { return count * element_bytes(); }
  bool operator==(const BufferSpec&) const = default;
};

struct ProblemSpec {
  std::vector<Parameter> parameters;
  std::vector<BufferSpec> buffers;
  gh_work work{};
  std::optional<std::uint64_t> depth_limit;
  std::uint64_t working_bytes = 0;
};

// What a planner needs to know of a problem. The request includes what was inferred from arrays.
struct OpenedProblem {
  ProblemRequest request;
  ProblemSpec spec;
};

class Problem {
 public:
  // Throws BadInput for a parameter or input that is unknown or unfit.
  Problem(const LoadedOperation& operation, ProblemRequest request);

  [[nodiscard]] const LoadedOperation& operation() const { return *operation_; }
  [[nodiscard]] const ProblemRequest& request() const { return request_; }
  [[nodiscard]] const ProblemSpec& spec() const { return spec_; }
  [[nodiscard]] const void* instance() const { return instance_.get(); }

  // The same problem, as another build of the plugin holds it. Throws Unsupported if that build
  // refuses it, and CaseFailure if it makes something else of it.
  [[nodiscard]] Problem in_build(const LoadedOperation& other) const;

 private:
  void check_names() const;

  const LoadedOperation* operation_;
  ProblemRequest request_;
  ProblemSpec spec_;
  std::shared_ptr<void> instance_;
};

}  // namespace gpuharness
