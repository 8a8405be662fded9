#include "harness/loader/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <span>
#include <sstream>

#include "harness/common/errors.hpp"
#include "harness/common/lfs_pointer.hpp"
#include "harness/common/text.hpp"
#include "harness/loader/abi_calls.hpp"

namespace gpuharness {
namespace {

// This is more than any machine holds, and small enough that sums of sizes cannot overflow.
constexpr double max_elements = 0x1p52;

struct Collector {
  const ProblemRequest& request;
  Declarations& declared;
  std::deque<std::string> paths;
  CallbackErrors errors;
};

Collector& collector(void* context) { return *static_cast<Collector*>(context); }

// Records a parameter. Returns parse(text) if the config sets it, and otherwise `value`.
template <class T, class Parse>
T declare(void* context, const char* name, const char* help, const std::string& accepts, T value,
          const Parse& parse, bool is_path = false) {
  Collector& self = collector(context);
  self.errors.contain([&] {
    const std::string key = checked_name(name, "parameter");
    auto& declared = self.declared.spec.parameters;
    if (std::ranges::count(declared, key, &Parameter::name) != 0) {
      throw BadInput{fmt::format(R"(declares the parameter "{}" twice.)", key)};
    }
    const auto written = self.request.params.find(key);
    if (written != self.request.params.end()) value = parse(written->second);
    declared.push_back({key, text_of(help), accepts, value, is_path});
  });
  return value;
}

std::int64_t on_integer(void* context, const char* name, const char* help, std::int64_t fallback,
                        std::int64_t min, std::int64_t max) {
  const std::int64_t value =
      declare(context, name, help, describe_integers(min, max), fallback,
              [&](const std::string& text) { return integer_setting(name, text, min, max); });
  collector(context).declared.integers[text_of(name)] = {value};
  return value;
}

double on_real(void* context, const char* name, const char* help, double fallback, double min,
               double max) {
  return declare(context, name, help, describe_reals(min, max), fallback,
                 [&](const std::string& text) { return real_setting(name, text, min, max); });
}

std::int32_t on_boolean(void* context, const char* name, const char* help, std::int32_t fallback) {
  const bool truth = declare(context, name, help, "true or false", fallback != 0,
                             [&](const std::string& text) { return boolean_setting(name, text); });
  return truth ? 1 : 0;
}

std::size_t on_choice(void* context, const char* name, const char* help, const char* const* choices,
                      std::size_t count) {
  const std::vector<std::string> words(choices, choices + count);
  std::size_t chosen = 0;
  declare(context, name, help, fmt::format("{}", fmt::join(words, ", ")),
          words.empty() ? "" : words[0], [&](const std::string& text) {
            chosen = choice_setting(name, text, words);
            return words[chosen];
          });
  collector(context).declared.choices[text_of(name)] = words;
  return chosen;
}

void on_extents(void* context, const char* name, const char* help, std::int64_t* values,
                std::size_t count) {
  const std::span extents{values, count};
  const auto spelled = [&] { return fmt::format("{}", fmt::join(extents, "x")); };
  const std::string accepts = fmt::format("{} positive integers joined by x", count);
  declare(context, name, help, accepts, spelled(), [&](const std::string& text) {
    std::vector<std::int64_t> parsed;
    std::istringstream parts{lower_case(text) + "x"};
    for (std::string part; std::getline(parts, part, 'x');) {
      parsed.push_back(parse_integer(part).value_or(0));
    }
    double volume = 1;
    for (const auto extent : parsed) volume *= static_cast<double>(extent);
    if (parsed.size() != count || std::ranges::min(parsed) < 1) {
      throw BadInput{
          fmt::format(R"("{}" must be {}, as in {}, not "{}".)", name, accepts, spelled(), text),
          name};
    }
    if (volume > 0x1p40) throw BadInput{fmt::format(R"("{}" has over 2^40 points.)", name), name};
    std::ranges::copy(parsed, extents.begin());
    return spelled();
  });
  collector(context).declared.integers[text_of(name)].assign(extents.begin(), extents.end());
}

const char* on_path(void* context, const char* name, const char* help) {
  Collector& self = collector(context);
  std::string& resolved = self.paths.emplace_back();
  const auto parse = [&](const std::string& text) {
    const std::filesystem::path path = self.request.resolve(text);
    std::error_code unreachable;
    if (text.empty() || !std::filesystem::exists(path, unreachable)) {
      throw BadInput{fmt::format("{}: there is no such file. Paths are relative to the config.",
                                 path.string()),
                     name};
    }
    refuse_lfs_pointer(path, name);
    resolved = path.string();
    return text;
  };
  declare(context, name, help, "a path", std::string{}, parse, true);
  return resolved.c_str();
}

std::int32_t on_given(void* context, const char* name) {
  const ProblemRequest& request = collector(context).request;
  return request.params.contains(name) || request.inputs.contains(name) ? 1 : 0;
}

BufferSpec checked_buffer(const gh_buffer& abi, const std::vector<BufferSpec>& earlier) {
  BufferSpec buffer;
  buffer.name = checked_name(abi.name, "buffer");
  buffer.layout = {abi.type, {abi.shape, abi.shape + abi.rank}};
  buffer.offset = abi.offset;
  buffer.padding = abi.padding;
  buffer.is_output = (abi.flags & GH_BUFFER_OUTPUT) != 0;
  buffer.is_constant = (abi.flags & GH_BUFFER_CONSTANT) != 0;
  const auto refuse = [&](const char* cause) {
    throw BadInput{fmt::format(R"(the buffer "{}" {}.)", buffer.name, cause)};
  };

  if (abi.type >= element_types.size()) refuse("has an unknown element type");
  if (buffer.padding > buffer.pitch()) refuse("has more padding than its rows have elements");
  double count = 1;
  for (const auto extent : buffer.layout.shape) count *= static_cast<double>(extent);
  if (count + static_cast<double>(abi.offset) > max_elements) refuse("has over 2^52 elements");
  buffer.count = static_cast<std::size_t>(count);
  for (const BufferSpec& other : earlier) {
    if (other.name == buffer.name && other.is_output == buffer.is_output)
      refuse("is declared twice");
  }
  if ((abi.flags & GH_BUFFER_OVERWRITES) != 0) {
    if (abi.overwrites >= earlier.size()) refuse("overwrites a buffer that does not exist");
    const BufferSpec& input = earlier[abi.overwrites];
    if (input.is_output || input.is_constant || input.bytes() != buffer.bytes()) {
      refuse("can overwrite only an input of its own size that is not constant");
    }
    if (input.padding != buffer.padding || (input.padding > 0 && input.pitch() != buffer.pitch()))
      refuse("must have the row length and the pitch of the input that it overwrites");
    buffer.overwrites = abi.overwrites;
  }
  return buffer;
}

std::uint32_t on_buffer(void* context, const gh_buffer* buffer) {
  Collector& self = collector(context);
  auto& buffers = self.declared.spec.buffers;
  const auto index = static_cast<std::uint32_t>(buffers.size());
  self.errors.contain([&] { buffers.push_back(checked_buffer(read_sized(buffer), buffers)); });
  return index;
}

void on_work(void* context, const gh_work* work) {
  collector(context).declared.spec.work = read_sized(work);
}

void on_depth_limit(void* context, std::uint64_t depth) {
  collector(context).declared.spec.depth_limit = depth;
}

void on_working_memory(void* context, std::uint64_t bytes) {
  collector(context).declared.spec.working_bytes = bytes;
}

}  // namespace

std::shared_ptr<void> open_operation(const LoadedOperation& operation,
                                     const ProblemRequest& request, Declarations& declared) {
  Collector self{request, declared, {}, {}};
  const gh_problem api{sizeof api, &self,          on_integer,       on_real,  on_boolean,
                       on_choice,  on_extents,     on_path,          on_given, on_buffer,
                       on_work,    on_depth_limit, on_working_memory};
  const gh_operation& abi = operation.abi;
  std::shared_ptr<void> instance;
  self.errors.call([&](gh_error* error) {
    void* opened = nullptr;
    const gh_status status = abi.open(abi.user, &api, &opened, error);
    if (status == GH_OK) instance.reset(opened, [abi](void* each) { abi.close(abi.user, each); });
    return status;
  });
  if (std::ranges::none_of(declared.spec.buffers, &BufferSpec::is_output)) {
    throw BadInput{"declares no output, so nothing could be checked."};
  }
  return instance;
}

}  // namespace gpuharness
