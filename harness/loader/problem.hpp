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
#include "harness/loader/loaded_plugins.hpp"
#include "harness/loader/problem_request.hpp"

namespace gpuharness {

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
  std::size_t padding = 0;  // elements at the end of each row. The shape and the count include them

  [[nodiscard]] std::size_t pitch() const { return layout.shape.empty() ? 1 : layout.shape.back(); }
  [[nodiscard]] bool is_padding(std::size_t i) const {
    return padding > 0 && i % pitch() >= pitch() - padding;
  }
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

// What planning needs to know about a problem. The request includes the inferred parameters.
struct OpenedProblem {
  ProblemRequest request;
  ProblemSpec spec;
};

// The layout in which a file of expected values is read: the output's own if the file has that
// type, and otherwise its widest kind.
ArrayLayout expected_layout(const BufferSpec& output, gh_type stored);

class Problem {
 public:
  // Throws BadInput for a parameter or input that is unknown or invalid.
  Problem(const LoadedOperation& operation, ProblemRequest request);

  [[nodiscard]] const LoadedOperation& operation() const { return *operation_; }
  [[nodiscard]] const ProblemRequest& request() const { return request_; }
  [[nodiscard]] const ProblemSpec& spec() const { return spec_; }
  [[nodiscard]] const void* instance() const { return instance_.get(); }

  // Opens the same problem in another build of the plugin. Throws Unsupported if that build refuses
  // it, and CaseFailure if it declares different defaults or buffers.
  [[nodiscard]] Problem in_build(const LoadedOperation& other) const;

 private:
  void check_names() const;

  const LoadedOperation* operation_;
  ProblemRequest request_;
  ProblemSpec spec_;
  std::shared_ptr<void> instance_;
};

}  // namespace gpuharness
