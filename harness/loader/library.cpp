#include "harness/loader/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/common/errors.hpp"
#include "harness/common/shared_library.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/loader/scripts.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

bool is_name(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

// Splits ALIAS=PATH. A path may contain `=` too, so text that names an existing file is not split.
Library split_alias(const fs::path& source) {
  const std::string& text = source.native();
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos || !is_name(text.substr(0, sign)) || fs::exists(source)) {
    return {source, ""};
  }
  if (sign + 1 == text.size()) throw BadInput{text + " names no plugin. Write ALIAS=PATH."};
  return {text.substr(sign + 1), text.substr(0, sign)};
}

const gh_plugin* call_entry_point(const fs::path& file) {
  const SharedLibrary library{file};
  if (!library.is_open()) throw BadInput{fmt::format("cannot be loaded: {}.", library.error())};
  auto* entry_point = library.function<decltype(gpuharness_plugin)>(GH_ENTRY_POINT);
  if (entry_point == nullptr) {
    throw BadInput{"is not a plugin: it does not export " GH_ENTRY_POINT
                   ". Use GPUHARNESS_PLUGIN."};
  }
  const gh_plugin* published = nullptr;
  call_plugin([&](gh_error* error) { return entry_point(&published, error); });
  return published;
}

const gh_plugin* load_script(const fs::path& file) {
  if (script_loader() == nullptr) throw BadInput{"is Python, and this process is not."};
  const gh_plugin* published = nullptr;
  call_plugin([&](gh_error* error) { return script_loader()(file.c_str(), &published, error); });
  return published;
}

}  // namespace

std::string checked_name(const char* name, const char* what) {
  std::string text = text_of(name);
  if (is_name(text)) return text;
  throw BadInput{fmt::format(R"(the {} name "{}" must be letters, digits, _ and -.)", what, text)};
}

fs::path aliased(const std::string& alias, const fs::path& path) {
  return checked_name(alias.c_str(), "alias") + "=" + path.string();
}

std::vector<Library> libraries_at(const fs::path& source) {
  const auto [path, alias] = split_alias(source);
  if (!fs::exists(path)) {
    throw BadInput{path.string() + ": there is no such plugin file or folder. Has it been built?"};
  }
  if (!fs::is_directory(path)) return {{path, alias}};
  std::vector<Library> found;
  for (const auto& file : fs::directory_iterator{path}) {
    if (file.path().extension() == ".so") found.push_back({file.path(), alias});
  }
  if (found.empty()) throw BadInput{path.string() + ": this folder holds no plugin (*.so)."};
  std::ranges::sort(found, {}, &Library::file);
  return found;
}

gh_plugin open_library(const fs::path& file) {
  const gh_plugin* published = is_script(file) ? load_script(file) : call_entry_point(file);
  if (published == nullptr) throw BadInput{"its entry point returned no plugin."};
  const gh_plugin plugin = read_sized(published);
  if (plugin.abi_version < 1 || plugin.abi_version > GH_ABI_VERSION) {
    throw BadInput{fmt::format(
        "was built for plugin ABI version {}, and this gpuharness has version {}. Rebuild it.",
        plugin.abi_version, GH_ABI_VERSION)};
  }
  return plugin;
}

}  // namespace gpuharness
