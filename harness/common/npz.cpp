// NumPy's .npz files: a zip file of .npy files, which libzip unpacks.
#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <memory>

#include "harness/common/stored_array.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// The order of the fields matters: the member must be closed before its archive.
struct ZipReader {
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive{nullptr, zip_discard};
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member{nullptr, zip_fclose};
};

zip_t* open_zip(const std::filesystem::path& file) {
  int code = 0;
  if (zip_t* archive = zip_open(file.c_str(), ZIP_RDONLY, &code)) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  refuse_array(file, fmt::format("is cut short or damaged ({})", cause));
}

struct ZipDirectory {
  std::vector<std::string> names;  // of the .npy members, without that ending
  std::vector<zip_stat_t> entries;
};

ZipDirectory read_zip_directory(zip_t* archive, const std::string& file) {
  constexpr std::string_view ending = ".npy";
  ZipDirectory directory;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t entry{};
    if (zip_stat_index(archive, i, 0, &entry) != 0)
      refuse_array(file, fmt::format("is damaged ({})", zip_strerror(archive)));
    const std::string_view name = entry.name;
    if (!name.ends_with(ending)) continue;
    directory.names.emplace_back(name.substr(0, name.size() - ending.size()));
    directory.entries.push_back(entry);
  }
  return directory;
}

void check_zip_entry(const zip_stat_t& entry, std::uint64_t file_size, const std::string& name) {
  constexpr std::uint64_t best_deflate_ratio = 1032;
  const bool is_deflated = entry.comp_method == ZIP_CM_DEFLATE;
  if (entry.encryption_method != ZIP_EM_NONE) refuse_array(name, "is encrypted");
  if (!is_deflated && entry.comp_method != ZIP_CM_STORE)
    refuse_array(name, "is neither stored nor deflated; write it with numpy.savez_compressed");
  if (entry.comp_size > file_size ||
      entry.size > entry.comp_size * (is_deflated ? best_deflate_ratio : 1)) {
    refuse_array(name,
                 fmt::format("is damaged: the file has no room for the {} bytes that it claims",
                             std::max(entry.comp_size, entry.size)));
  }
}

ReadBytes unzip(const std::shared_ptr<ZipReader>& zip, std::uint64_t size,
                const std::string& name) {
  return [zip, name, bytes_left = size](std::span<std::byte> to) mutable {
    const auto read = [&](std::span<std::byte> bytes) {
      const zip_int64_t got = zip_fread(zip->member.get(), bytes.data(), bytes.size());
      if (got < 0)
        refuse_array(name, fmt::format("is damaged ({})", zip_file_strerror(zip->member.get())));
      return static_cast<std::size_t>(got);
    };
    if (read(to) != to.size()) refuse_array(name, "is damaged: its data ends early");
    bytes_left -= to.size();
    // libzip verifies the checksum only on a read past the end of the member.
    if (std::byte beyond{}; bytes_left == 0 && read({&beyond, 1}) != 0)
      refuse_array(name, "is damaged: it has more data than it claims");
  };
}

}  // namespace

StoredArray open_npz(const std::filesystem::path& file, const MemberChoice& choice) {
  const auto zip = std::make_shared<ZipReader>();
  zip->archive.reset(open_zip(file));
  const ZipDirectory directory = read_zip_directory(zip->archive.get(), file);
  const std::size_t member = choice.among(directory.names, file);
  const zip_stat_t& entry = directory.entries[member];
  const std::string name = fmt::format("{}:{}", file.string(), printable(directory.names[member]));
  check_zip_entry(entry, std::filesystem::file_size(file), name);
  zip->member.reset(zip_fopen_index(zip->archive.get(), entry.index, 0));
  if (!zip->member)
    refuse_array(name, fmt::format("is damaged ({})", zip_strerror(zip->archive.get())));
  StoredArray array = open_npy(name, entry.size, unzip(zip, entry.size, name));
  array.has_checksum = true;
  return array;
}

}  // namespace gpuharness
