#include "harness/validate/padding.hpp"

#include <algorithm>

#include "harness/validate/workspace.hpp"

namespace gpuharness {
namespace {

struct RowLayout {
  explicit RowLayout(const BufferSpec& buffer)
      : count{buffer.count == 0 ? 0 : buffer.count / buffer.pitch()},
        pitch_bytes{buffer.pitch() * buffer.element_bytes()},
        data_bytes{pitch_bytes - buffer.padding * buffer.element_bytes()} {}

  std::size_t count;
  std::size_t pitch_bytes;
  std::size_t data_bytes;
};

}  // namespace

HostMemory without_padding(const BufferSpec& buffer, std::span<const std::byte> data) {
  const RowLayout layout{buffer};
  HostMemory rows{layout.count * layout.data_bytes};
  for (std::size_t row = 0; row < layout.count; ++row) {
    std::copy_n(data.data() + row * layout.pitch_bytes, layout.data_bytes,
                rows.data() + row * layout.data_bytes);
  }
  return rows;
}

void restore_rows(const BufferSpec& buffer, const HostMemory& rows, std::span<std::byte> data) {
  const RowLayout layout{buffer};
  for (std::size_t row = 0; row < layout.count; ++row) {
    std::copy_n(rows.data() + row * layout.data_bytes, layout.data_bytes,
                data.data() + row * layout.pitch_bytes);
  }
}

void poison_padding(const BufferSpec& input, bool is_overwritten, std::span<std::byte> data) {
  if (input.padding == 0) return;
  constexpr std::byte negative{0xbc};  // -0.023 as float, -1.18 as half
  std::byte poison = is_overwritten ? negative : nan_poison;
  if (is_integer(input.layout.type))
    poison = input.layout.type == GH_BOOL && !is_overwritten ? std::byte{1} : finite_poison;
  const RowLayout layout{input};
  for (std::size_t row = 0; row < layout.count; ++row) {
    std::fill_n(data.data() + row * layout.pitch_bytes + layout.data_bytes,
                layout.pitch_bytes - layout.data_bytes, poison);
  }
}

}  // namespace gpuharness
