#include "harness/validate/guarded_buffer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/backend/digest.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t band_bytes = 4096;
constexpr std::size_t alignment = 256;

}  // namespace

GuardedBuffer::GuardedBuffer(Backend& backend, Layout layout, std::uint64_t salt)
    : backend_{&backend}, layout_{std::move(layout)}, salt_{salt} {
  const Placement placement = layout_.placement;
  const bool is_bare = placement == Placement::bare;
  const bool ends_at_a_fence =
      placement == Placement::end_fenced || placement == Placement::end_exact;
  start_ =
      (is_bare || placement == Placement::start_fenced ? 0 : band_bytes) + layout_.offset_bytes;
  std::size_t total = start_ + layout_.bytes;
  if (!is_bare)
    total = gh::ceil_div(total, alignment) * alignment + (ends_at_a_fence ? 0 : band_bytes);
  if (placement == Placement::end_exact) start_ = total - layout_.bytes;

  std::size_t allocated = std::max<std::size_t>(total, 1);
  memory_ = is_bare || placement == Placement::banded ? backend.allocate(allocated)
                                                      : backend.allocate_fenced(allocated);
  whole_ = {memory_.get() + (ends_at_a_fence ? allocated - total : 0), total};
  fill_bands(layout_.bands);
}

void GuardedBuffer::fill_bands(BandValues values) {
  layout_.bands = values;
  for (const DeviceBytes band : {front(), back()}) backend_->upload(band.data(), pattern(band));
}

// Each 32-bit word has fixed bits, which set its size in every real type of 16 bits or more, and
// random bits. The 8-bit types need fixed bits in every byte.
std::vector<std::byte> GuardedBuffer::pattern(DeviceBytes band) const {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 4> kinds{
      {{0x7ff8'7fc0, 0x7'003f},
       {0x7b00'7b00, 0xff'00ff},
       {0xfb00'fb00, 0xff'00ff},
       {0x3f00'0000, 0xff'ffff}}};
  constexpr decltype(kinds) fp8_kinds{{{0x7f7f'7f7f, 0x8080'8080},
                                       {0x7878'7878, 0x0303'0303},
                                       {0xf8f8'f8f8, 0x0303'0303},
                                       {0x3030'3030, 0x0f0f'0f0f}}};
  const auto [fixed, random] =
      (layout_.is_fp8 ? fp8_kinds : kinds).at(static_cast<std::size_t>(layout_.bands));
  const auto first = static_cast<std::size_t>(band.data() - whole_.data());
  std::vector<std::byte> bytes(band.size());
  for (std::size_t at = first; at < first + band.size(); ++at) {
    const std::uint64_t word = fixed | (digest_term(salt_, at / 4) & random);
    bytes[at - first] = static_cast<std::byte>(word >> (8 * (at % 4)));
  }
  return bytes;
}

std::vector<std::size_t> GuardedBuffer::changed_in(DeviceBytes band) const {
  const std::vector<std::byte> original = pattern(band);
  std::vector<std::size_t> changed;
  backend_->read(band, [&](std::size_t offset, std::span<const std::byte> data) {
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (data[i] != original[offset + i]) changed.push_back(offset + i);
    }
  });
  return changed;
}

void GuardedBuffer::check_guards() const {
  const std::size_t size = layout_.element_bytes;
  const char* unit = size == 1 ? "byte" : "element";
  if (const auto changed = changed_in(back()); !changed.empty()) {
    throw CaseFailure{fmt::format("wrote past the end of {}, at {} [{}]", layout_.name, unit,
                                  (layout_.bytes + changed.front()) / size)};
  }
  if (const auto changed = changed_in(front()); !changed.empty()) {
    throw CaseFailure{fmt::format("wrote before the start of {}, at {} [-{}]", layout_.name, unit,
                                  gh::ceil_div(start_ - changed.back(), size))};
  }
}

}  // namespace gpuharness
