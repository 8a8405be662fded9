#include "harness/validate/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/backend/digest.hpp"
#include "harness/common/errors.hpp"
#include "harness/validate/comparison.hpp"

namespace gpuharness {

Workspace::Workspace(Backend& backend, const std::vector<BufferSpec>& buffers, Placement placement)
    : backend_{backend}, buffers_{buffers}, placement_{placement}, slots_(buffers.size()) {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const BufferSpec& buffer = buffers[i];
    Slot& slot = slots_[i];
    slot.is_overwritten =
        std::ranges::count(buffers, std::optional{i}, &BufferSpec::overwrites) != 0;
    if (buffer.overwrites) {
      slot.storage = slots_[*buffer.overwrites].storage;
    } else {
      slot.storage =
          &add({fmt::format(R"("{}")", buffer.name), buffer.bytes(), buffer.element_bytes(),
                buffer.offset * buffer.element_bytes(),
                buffer.is_output || slot.is_overwritten ? BandValues::near_one : BandValues::nan,
                placement, is_fp8(buffer.layout.type)});
      use_.buffer_bytes += buffer.bytes();
      if (buffer.is_output) {
        outputs_.push_back(slot.storage->data());
      } else {
        backend.fill(slot.storage->data(), nan_poison);
      }
      if (slot.is_overwritten && backend.info().backend != BackendKind::host)
        slot.pristine = backend.allocate(std::max<std::size_t>(buffer.bytes(), 1));
    }
    addresses_.push_back(slot.storage->data().data());
  }
}

HostMemory Workspace::host_copy(std::size_t buffer) const {
  const DeviceBytes bytes = storage(buffer).data();
  HostMemory copy{bytes.size()};
  backend_.read(bytes,
                [&](std::size_t offset, auto data) { parallel_copy(copy.data() + offset, data); });
  return copy;
}

bool Workspace::has_in_place_output() const {
  return std::ranges::any_of(slots_, &Slot::is_overwritten);
}

GuardedBuffer& Workspace::add(GuardedBuffer::Layout layout) {
  return guarded_.emplace_back(backend_, std::move(layout), guarded_.size());
}

// The element type is unknown, so the memory keeps its 256-byte alignment.
DeviceBytes Workspace::add_untyped(const char* name, std::size_t bytes) {
  const Placement placement =
      placement_ == Placement::end_exact ? Placement::end_fenced : placement_;
  const DeviceBytes memory = add({.name = name, .bytes = bytes, .placement = placement}).data();
  backend_.fill(memory, nan_poison);
  return memory;
}

void* Workspace::add_scratch(std::size_t bytes) {
  use_.scratch_bytes += bytes;
  return scratch_.emplace_back(add_untyped("its scratch", bytes)).data();
}

void* Workspace::add_state(std::size_t bytes) {
  use_.state_bytes += bytes;
  return add_untyped("its state", bytes).data();
}

void Workspace::load_constants(const InputData& inputs) { load(inputs, true); }
void Workspace::load_others(const InputData& inputs) { load(inputs, false); }

void Workspace::load(const InputData& inputs, bool constants) {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].is_output || buffers_[i].is_constant != constants) continue;
    Slot& slot = slots_[i];
    if (slot.pristine) {
      backend_.upload(slot.pristine.get(), inputs[i].bytes());
    } else {
      slot.loaded = inputs[i].bytes();
      backend_.upload(slot.storage->data().data(), slot.loaded);
      if (!slot.is_overwritten) slot.digest = slot.storage->digest();
    }
  }
}

void Workspace::forget_loaded() {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!buffers_[i].is_constant) slots_[i].loaded = {};
  }
}

void Workspace::change_input_bands(std::size_t launch) {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].is_output) continue;
    const std::array turns{slots_[i].is_overwritten ? BandValues::near_one : BandValues::nan,
                           BandValues::huge, BandValues::minus_huge};
    slots_[i].storage->fill_bands(turns.at(launch % turns.size()));
  }
}

// An input that an output overwrites needs no copy: reset() brings it back.
std::function<void()> Workspace::withhold_inputs() {
  std::vector<std::pair<Allocation, DeviceBytes>> copies;
  std::vector<std::size_t> withheld;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const DeviceBytes data = storage(i).data();
    if (buffers_[i].is_output || buffers_[i].is_constant || data.empty()) continue;
    withheld.push_back(i);
    if (slots_[i].is_overwritten) continue;
    try {
      backend_.copy(copies.emplace_back(backend_.allocate(data.size()), data).first.get(), data);
    } catch (const CaseFailure&) {
      throw Unsupported{"there is no room for a second copy of the inputs"};
    }
  }
  for (const std::size_t i : withheld)
    backend_.fill(storage(i).data(),
                  is_integer(buffers_[i].layout.type) ? std::byte{0} : nan_poison);
  return [this, copies] {
    for (const auto& [copy, data] : copies) backend_.copy(data.data(), {copy.get(), data.size()});
  };
}

void Workspace::reset(std::byte in_outputs, std::optional<std::byte> in_scratch) {
  output_fill_ = in_outputs;
  for (const DeviceBytes memory : outputs_) backend_.fill(memory, in_outputs);
  for (const DeviceBytes memory : scratch_) {
    if (in_scratch) backend_.fill(memory, *in_scratch);
  }
  for (const Slot& slot : slots_) {
    const DeviceBytes data = slot.storage->data();
    if (slot.pristine) {
      backend_.copy(data.data(), {slot.pristine.get(), data.size()});
    } else if (slot.is_overwritten) {
      backend_.upload(data.data(), slot.loaded);
    }
  }
  if (after_reset_) after_reset_();
}

std::uint64_t Workspace::output_digest() const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].is_output) sum = digest_term(sum, storage(i).digest());
  }
  return sum;
}

void Workspace::queue_output_digest(std::uint64_t* sum) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].is_output) backend_.queue_digest(storage(i).data(), sum);
  }
}

void Workspace::check_intact() const {
  for (const GuardedBuffer& buffer : guarded_) buffer.check_guards();
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    if (slot.digest && slot.storage->digest() != slot.digest) report_changed_input(i);
  }
}

void Workspace::report_changed_input(std::size_t buffer) const {
  const BufferSpec& input = buffers_[buffer];
  const Slot& slot = slots_[buffer];
  if (slot.loaded.empty()) throw CaseFailure{fmt::format(R"(changed the input "{}")", input.name)};
  const std::size_t size = input.element_bytes();
  std::size_t changed = 0;
  std::size_t first = 0;
  backend_.read(slot.storage->data(), [&](std::size_t offset, std::span<const std::byte> data) {
    for (std::size_t at = 0; at < data.size(); at += size) {
      if (std::memcmp(&data[at], &slot.loaded[offset + at], size) == 0) continue;
      if (changed++ == 0) first = (offset + at) / size;
    }
  });
  throw CaseFailure{fmt::format(R"(changed {} of {} elements of the input "{}", the first at {})",
                                changed, input.count, input.name, spell_index(input, first))};
}

}  // namespace gpuharness
