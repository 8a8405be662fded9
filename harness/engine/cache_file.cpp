#include "harness/engine/cache_file.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <tuple>

#include "gpuharness/parallel.hpp"
#include "harness/backend/digest.hpp"
#include "harness/common/files.hpp"
#include "harness/common/sha256.hpp"
#include "harness/results/json_decode.hpp"

namespace gpuharness {

void fields(Is<CachedBlock> auto& record, const auto& field) {
  field("array", record.array);
  field("offset", record.offset);
  field("bytes", record.bytes);
  field("digest", record.digest);
}

namespace {

constexpr std::size_t cached_block_bytes = std::size_t{1} << 18;

std::span<std::byte> memory_of(const CachedBlock& block, const CachedArrays& arrays) {
  return arrays[block.array].subspan(block.offset, block.bytes);
}

std::uint64_t digest_of_block(std::span<const std::byte> memory) {
  const DigestedBytes bytes{memory.data(), memory.size()};
  std::uint64_t digest = bytes.terms_of_the_ends();
  for (std::size_t word = 0; word < bytes.words; ++word) digest += bytes.term(word);
  return digest;
}

}  // namespace

CacheFileWriter::CacheFileWriter(CachedArrays arrays) : arrays_{std::move(arrays)} {
  for (std::size_t array = 0; array < arrays_.size(); ++array) {
    const std::size_t size = arrays_[array].size();
    for (std::size_t offset = 0; offset < size; offset += cached_block_bytes)
      blocks_.push_back({array, offset, std::min(cached_block_bytes, size - offset)});
  }
  static const std::vector<std::byte> zeros(cached_block_bytes);
  gh::parallel_rows(blocks_.size(), [&](std::size_t i) {
    const auto memory = memory_of(blocks_[i], arrays_);
    if (std::memcmp(memory.data(), zeros.data(), memory.size()) == 0) {
      blocks_[i].bytes = 0;
    } else {
      blocks_[i].digest = digest_of_block(memory);
    }
  });
  std::erase_if(blocks_, [](const CachedBlock& block) { return block.bytes == 0; });
}

std::uint64_t CacheFileWriter::array_bytes() const {
  std::uint64_t bytes = 0;
  for (const CachedBlock& block : blocks_) bytes += block.bytes;
  return bytes;
}

void CacheFileWriter::write(const std::filesystem::path& file, const Json& record) const {
  std::string header;
  Json::to_cbor({{"record", record}, {"blocks", encode(blocks_)}}, header);
  write_file(file, [&](std::ostream& out) {
    out << sha256_of(header) << ' ' << header.size() << '\n' << header;
    for (const CachedBlock& block : blocks_) {
      out.write(reinterpret_cast<const char*>(memory_of(block, arrays_).data()),
                static_cast<std::streamsize>(block.bytes));
    }
  });
}

CacheFileReader::CacheFileReader(const std::filesystem::path& file) : in_{file, std::ios::binary} {
  std::string hash(64, ' ');
  std::size_t length = 0;
  in_.read(hash.data(), std::ssize(hash)) >> length;
  std::error_code absent;
  if (in_.get() != '\n' || length > file_size(file, absent) || absent) throw Damaged{};
  std::string header(length, ' ');
  if (!in_.read(header.data(), std::ssize(header)) || sha256_of(header) != hash) throw Damaged{};
  header_ = Json::from_cbor(header);
}

// One thread reads, so all of them first take the page faults, which cost more than the copy.
void CacheFileReader::read(const CachedArrays& arrays) {
  const auto blocks = decode<std::vector<CachedBlock>>(header_.at("blocks"));
  for (const CachedBlock& block : blocks) {
    if (block.array >= arrays.size() || block.offset + block.bytes > arrays[block.array].size())
      throw Damaged{};
  }
  const auto zero = [&](std::size_t i) {
    std::ranges::fill(memory_of(blocks[i], arrays), std::byte{0});
  };
  gh::parallel_rows(blocks.size(), zero);
  for (const CachedBlock& block : blocks) {
    in_.read(reinterpret_cast<char*>(memory_of(block, arrays).data()),
             static_cast<std::streamsize>(block.bytes));
  }
  std::atomic<bool> is_whole = in_.good();
  gh::parallel_rows(blocks.size(), [&](std::size_t i) {
    if (digest_of_block(memory_of(blocks[i], arrays)) != blocks[i].digest) is_whole = false;
  });
  if (is_whole) return;
  gh::parallel_rows(blocks.size(), zero);
  throw Damaged{};
}

void trim_cache(const std::filesystem::path& folder, std::uint64_t most_bytes) {
  constexpr std::uint64_t least_file_bytes = 1 << 16;  // which also limits the number of files
  std::vector<std::tuple<std::filesystem::file_time_type, std::uint64_t, std::filesystem::path>>
      files;
  std::error_code gone;  // another run may be trimming too
  for (const auto& file : std::filesystem::directory_iterator{folder}) {
    const std::uint64_t bytes = file.file_size(gone);
    if (!gone)
      files.emplace_back(file.last_write_time(gone), std::max(bytes, least_file_bytes), file);
  }
  std::ranges::sort(files, std::greater{});
  std::uint64_t total = 0;
  for (const auto& [used, bytes, file] : files) {
    total += bytes;
    if (total > most_bytes) remove(file, gone);
  }
}

}  // namespace gpuharness
