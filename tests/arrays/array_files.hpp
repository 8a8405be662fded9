// .npz and .safetensors files, built byte by byte from the descriptions of their formats.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <vector>

#include "harness/common/array_file.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/npy_file.hpp"

namespace test {

template <class... Numbers>
std::string packed(Numbers... numbers) {
  return (raw_bytes(std::vector{numbers}) + ...);
}

// A zlib stream is a deflate stream between two bytes of header and four of checksum.
inline std::string deflated(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size,
           reinterpret_cast<const Bytef*>(data.data()), data.size());
  return stream.substr(2, size - 6);
}

struct ZipOptions {
  std::uint16_t method = 0;  // 8 is deflate
  bool zip64 = false;
  std::uint16_t flags = 0;
  std::uint64_t extra_claim = 0;  // bytes that the headers add to each member's size
};

inline std::string zip_file(const std::vector<std::pair<std::string, std::string>>& members,
                            const ZipOptions& options = {}) {
  using U16 = std::uint16_t;
  using U32 = std::uint32_t;
  using U64 = std::uint64_t;
  const auto field = [&](U64 value) { return options.zip64 ? ~U32{} : static_cast<U32>(value); };
  std::string file;
  std::string directory;
  for (const auto& [name, data] : members) {
    const std::string body = options.method == 8 ? deflated(data) : data;
    const U64 size = data.size() + options.extra_claim;
    const std::string extra =
        options.zip64 ? packed(U16{1}, U16{24}, size, body.size(), file.size()) : "";
    const auto crc =
        static_cast<U32>(crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()));
    const std::string common =
        packed(U16{45}, options.flags, options.method, U32{}, crc, field(body.size()), field(size),
               static_cast<U16>(name.size()), static_cast<U16>(extra.size()));
    directory.append("PK\1\2").append(packed(U16{45})).append(common);
    directory.append(packed(U16{}, U16{}, U16{}, U32{}, field(file.size())));
    directory.append(name).append(extra);
    file.append("PK\3\4").append(common).append(name).append(extra).append(body);
  }
  const U64 count = members.size();
  std::string end;
  if (options.zip64) {
    end = "PK\6\6" +
          packed(U64{44}, U16{45}, U16{45}, U64{}, count, count, directory.size(), file.size()) +
          "PK\6\7" + packed(U32{}, file.size() + directory.size(), U32{1});
  }
  return file + directory + end + "PK\5\6" +
         packed(U32{}, static_cast<U16>(count), static_cast<U16>(count), field(directory.size()),
                field(file.size()), U16{});
}

inline std::string safetensors_file(const std::string& header, const std::string& data) {
  return packed(header.size()) + header + data;
}

inline const std::string lfs_pointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, '0') +
    "\nsize 152\n";

// Saves the bytes as the file "a", and reads them for a buffer "x". `member` starts with a colon.
template <class T>
std::vector<T> read_as(const gpuharness::ArrayLayout& layout, const std::string& bytes,
                       const std::string& member = "") {
  const Folder folder;
  std::vector<T> items(element_count(layout));
  read_array(gpuharness::open_array(folder.write("a", bytes).string() + member, "x"), layout,
             std::as_writable_bytes(std::span{items}));
  return items;
}

}  // namespace test
