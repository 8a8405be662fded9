#include "harness/engine/dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "harness/backend/digest.hpp"
#include "harness/common/files.hpp"
#include "harness/common/npy.hpp"
#include "harness/validate/rules.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

template <class T>
void write_bytes(std::ostream& out, std::span<T> data) {
  out.write(reinterpret_cast<const char*>(data.data()),
            static_cast<std::streamsize>(data.size_bytes()));
}

fs::path array_path(const fs::path& folder, const char* role, const BufferSpec& buffer) {
  return folder / fmt::format("{}.{}.npy", role, buffer.name);
}

void write_elements(std::ostream& out, const BufferSpec& buffer, const gh_expected& expected,
                    Part part) {
  const std::size_t first = part.first(buffer.count);
  const std::size_t end = part.end(buffer.count);
  if (is_integer(buffer.layout.type)) {
    const std::size_t size = buffer.element_bytes();
    write_bytes(out, std::span{static_cast<const std::byte*>(expected.value) + first * size,
                               (end - first) * size});
    return;
  }
  const auto* values = static_cast<const double*>(expected.value);
  const std::size_t reals = is_complex(buffer.layout.type) ? 2 : 1;  // in an element
  std::vector<double> batch;
  for (std::size_t i = reals * first; i < reals * end; ++i) {
    const bool is_stated = has_value(expected.rule[i / reals]);
    batch.push_back(is_stated ? values[i] : std::numeric_limits<double>::quiet_NaN());
    if (batch.size() < 65536 && i + 1 < reals * end) continue;
    write_bytes(out, std::span{batch});
    batch.clear();
  }
}

void write_expected(std::ostream& out, const PreparedProblem& prepared, std::size_t output) {
  const BufferSpec& buffer = prepared.buffers()[output];
  write_npy_header(out, {wide_type(buffer.layout.type), buffer.layout.shape});
  prepared.for_each_part(PreparedProblem::Order::ascending, [&](Part part) {
    write_elements(out, buffer, prepared.expected(output), part);
  });
}

std::string whole_dump_name(const std::string& id, std::int64_t seed) {
  return fmt::format("seed-{}/{}", seed, dump_folder_name(id));
}

bool has_every_output(const std::vector<fs::path>& files) {
  const auto count = [&](std::string_view role) {
    return std::ranges::count_if(files, [&](const fs::path& file) {
      return file.filename().string().starts_with(role) && file.extension() == ".npy";
    });
  };
  return count("out.") > 0 && count("out.") == count("expected.");
}

}  // namespace

std::string dump_folder_name(const std::string& id) {
  std::string name;
  std::uint64_t digest = 0;
  for (const char letter : id) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_safe = std::isalnum(code) != 0 || letter == '=' || letter == ',' || letter == '-';
    name += is_safe ? letter : '_';
    digest = digest_term(digest, code);
  }
  return fmt::format("{:.160}-{:012x}", name, digest >> 16);
}

std::string partial_dump_name(const std::string& id, std::int64_t seed) {
  return whole_dump_name(id, seed) + ".partial";
}

// The files are moved one by one, so that other files that the user keeps in the folder stay.
std::optional<std::string> settle_dump(const fs::path& root, const std::string& id,
                                       std::int64_t seed) {
  std::string partial = partial_dump_name(id, seed);
  std::error_code error;
  const std::vector<fs::path> files{fs::directory_iterator{root / partial, error}, {}};
  if (files.empty()) return std::nullopt;
  if (!has_every_output(files)) return partial;

  std::string whole = whole_dump_name(id, seed);
  fs::create_directory(root / whole, error);
  for (const fs::path& file : files) {
    if (!error) fs::rename(file, root / whole / file.filename(), error);
  }
  if (error) return partial;
  fs::remove(root / partial, error);
  return whole;
}

void dump_problem(const fs::path& folder, const PreparedProblem& prepared) {
  prepare_folder(folder);
  for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
    const BufferSpec& buffer = prepared.buffers()[i];
    if (buffer.is_output) {
      fs::remove(array_path(folder, "out", buffer));  // a crash must not leave an earlier job's
      write_file(array_path(folder, "expected", buffer),
                 [&](std::ostream& out) { write_expected(out, prepared, i); });
    } else {
      write_file(array_path(folder, "in", buffer), [&](std::ostream& out) {
        write_npy_header(out, buffer.layout);
        write_bytes(out, prepared.inputs()[i].bytes());
      });
    }
  }
}

void dump_outputs(const fs::path& folder, const PreparedProblem& prepared,
                  const Workspace& workspace, Backend& backend) {
  for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
    const BufferSpec& buffer = prepared.buffers()[i];
    if (!buffer.is_output) continue;
    write_file(array_path(folder, "out", buffer), [&](std::ostream& out) {
      write_npy_header(out, buffer.layout);
      backend.read(workspace.storage(i).data(),
                   [&](std::size_t, auto data) { write_bytes(out, data); });
    });
  }
}

}  // namespace gpuharness
