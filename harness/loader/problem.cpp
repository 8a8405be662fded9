#include "harness/loader/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/common/array_file.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/loader/declarations.hpp"

namespace gpuharness {

ArrayLayout expected_layout(const BufferSpec& output, gh_type stored) {
  if (needs_no_conversion(stored, output.layout.type)) return output.layout;
  return {wide_type(output.layout.type), output.layout.shape};
}

Problem::Problem(const LoadedOperation& operation, ProblemRequest request)
    : operation_{&operation}, request_{std::move(request)} {
  try {
    Declarations declared;
    instance_ = open_operation(operation, request_, declared);
    spec_ = std::move(declared.spec);
  } catch (const BadInput& error) {
    throw BadInput{fmt::format("{}: {}", operation.name, error.what()), error.setting()};
  } catch (const std::runtime_error& error) {
    throw BadInput{fmt::format("{}: {}", operation.name, error.what())};
  }
  check_names();
}

Problem Problem::in_build(const LoadedOperation& other) const {
  const auto differs = [&](const char* what, const std::string& name) {
    return CaseFailure{fmt::format(R"({} and {} differ in the {} "{}", so they cannot be compared)",
                                   other.plugin, operation_->plugin, what, name)};
  };
  try {
    Problem counterpart{other, request_};
    for (const Parameter& theirs : counterpart.spec_.parameters) {
      const auto ours = std::ranges::find(spec_.parameters, theirs.name, &Parameter::name);
      if (ours != spec_.parameters.end() && ours->value != theirs.value) {
        throw differs("default of the parameter", theirs.name);
      }
    }
    const auto [ours, theirs] = std::ranges::mismatch(spec_.buffers, counterpart.spec_.buffers);
    if (ours != spec_.buffers.end()) throw differs("buffer", ours->name);
    if (theirs != counterpart.spec_.buffers.end()) throw differs("buffer", theirs->name);
    return counterpart;
  } catch (const BadInput& error) {
    throw Unsupported{fmt::format("in {}, {}", other.plugin, error.what())};
  }
}

void Problem::check_names() const {
  const auto refuse = [&](const char* what, const std::string& name, const auto& valid) {
    throw BadInput{
        fmt::format(R"({} has no {} "{}". {})", operation_->name, what, name, suggest(name, valid)),
        name};
  };
  const std::vector<std::string> parameters = names_of(spec_.parameters);
  for (const auto& [name, text] : request_.params) {
    if (std::ranges::count(parameters, name) == 0) refuse("parameter", name, parameters);
  }

  const auto buffer_named = [&](const std::string& name, bool is_output) {
    std::vector<BufferSpec> buffers = spec_.buffers;
    std::erase_if(buffers, [&](const BufferSpec& buffer) { return buffer.is_output != is_output; });
    const auto found = std::ranges::find(buffers, name, &BufferSpec::name);
    if (found == buffers.end()) refuse(is_output ? "output" : "input", name, names_of(buffers));
    return *found;
  };
  for (const auto& [name, distribution] : request_.distributions) buffer_named(name, false);
  for (const bool is_output : {false, true}) {
    for (const auto& [name, file] : is_output ? request_.expected.files : request_.inputs) {
      const BufferSpec buffer = buffer_named(name, is_output);
      try {
        const StoredArray array = open_array(request_.resolve(file), name);
        check_array_shape(array, buffer.layout);
        if (is_output) verify_array(array, expected_layout(buffer, array.layout.type));
      } catch (const BadInput& error) {
        throw BadInput{error.what(), name};
      }
    }
  }
}

}  // namespace gpuharness
