#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <vector>

#include "harness/common/interrupt.hpp"

namespace gpuharness {
namespace {

constexpr std::uint32_t max_message_bytes = 1 << 26;
constexpr int poll_ms = 50;

void write_all(int descriptor, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t sent =
        send(descriptor, static_cast<const char*>(from) + done, bytes - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) throw Channel::Closed{};
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
}

}  // namespace

Channel::~Channel() { close(descriptor_); }

void Channel::send(const Json& message) const {
  const std::vector<std::uint8_t> bytes = Json::to_cbor(message);
  const auto length = static_cast<std::uint32_t>(bytes.size());
  write_all(descriptor_, &length, sizeof length);
  write_all(descriptor_, bytes.data(), bytes.size());
}

// A malformed message means that the worker's memory is corrupt, so the channel counts as closed.
Json Channel::receive(Clock::time_point deadline) const {
  std::uint32_t length = 0;
  read(&length, sizeof length, deadline);
  if (length > max_message_bytes) throw Closed{};
  std::vector<std::uint8_t> bytes(length);
  read(bytes.data(), length, deadline);
  Json message = Json::from_cbor(bytes, true, false);
  if (!message.is_object()) throw Closed{};
  return message;
}

void Channel::read(void* to, std::size_t bytes, Clock::time_point deadline) const {
  for (std::size_t done = 0; done < bytes;) {
    if (interrupting_signal() != 0) throw Interrupted{};
    std::array<pollfd, 2> waiting{
        {{descriptor_, POLLIN, 0}, {relay_ ? relay_->descriptor() : -1, POLLIN, 0}}};
    poll(waiting.data(), waiting.size(), poll_ms);
    if (relay_ != nullptr && waiting[1].revents != 0) {
      relay_->drain();
      if (relay_->is_flooded()) throw OutputRelay::Flooded{};
    }
    if (waiting[0].revents == 0) {
      if (Clock::now() > deadline) throw TimedOut{};
      continue;
    }
    const ssize_t got = recv(descriptor_, static_cast<char*>(to) + done, bytes - done, 0);
    if (got <= 0) throw Closed{};
    done += static_cast<std::size_t>(got);
  }
}

}  // namespace gpuharness
