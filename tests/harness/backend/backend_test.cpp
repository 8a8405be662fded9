#include "harness/backend/backend.hpp"

#include "harness/validate/guarded_buffer.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(backends)

std::unique_ptr<Backend> open_backend(const std::string& device) {
  return device == "cuda" ? open_cuda_backend(0) : open_host_backend();
}

// 72 MB is more than one stretch of a read.
TEST_ON_EACH_DEVICE(memory_survives_upload_copy_fill_and_read) {
  const auto backend = open_backend(device);
  std::string sent;
  sent.resize(72'000'008, 'a');
  for (std::size_t i = 0; i < sent.size(); i += 4093) sent[i] = static_cast<char>(i);
  const Allocation first = backend->allocate(sent.size());
  const Allocation second = backend->allocate(sent.size());
  BOOST_TEST(reinterpret_cast<std::uintptr_t>(first.get()) % 256 == 0);

  backend->upload(first.get(), std::as_bytes(std::span{sent}));
  backend->copy(second.get(), {first.get(), sent.size()});
  backend->fill({second.get() + 5, 3}, std::byte{'b'});
  std::string received;
  backend->read({second.get(), sent.size()}, [&](std::size_t offset, auto data) {
    BOOST_TEST(offset == received.size());
    received.append(reinterpret_cast<const char*>(data.data()), data.size());
  });
  BOOST_CHECK(received == sent.replace(5, 3, "bbb"));
}

TEST_ON_EACH_DEVICE(a_digest_sees_one_changed_bit_and_two_swapped_words) {
  const auto backend = open_backend(device);
  const auto digest_with = [&](std::size_t at, unsigned char byte) {
    const Allocation memory = backend->allocate(800'008);
    backend->fill({memory.get(), 800'008}, std::byte{0});
    backend->fill({memory.get() + at, 1}, std::byte{byte});
    return backend->digest({memory.get(), 800'008});
  };
  BOOST_TEST(digest_with(0, 0) == digest_with(9, 0));
  BOOST_TEST(digest_with(800'007, 0x80) != digest_with(0, 0));
  BOOST_TEST(digest_with(0, 1) != digest_with(8, 1));
}

TEST_ON_EACH_DEVICE(too_much_memory_is_a_failure_and_no_crash) {
  const auto backend = open_backend(device);
  BOOST_CHECK_THROW(static_cast<void>(backend->allocate(std::size_t{1} << 55)), CaseFailure);
  BOOST_TEST(backend->allocate(8) != nullptr);
}

TEST_ON_EACH_DEVICE(guard_bands_touch_a_misaligned_buffer_on_both_sides) {
  const auto backend = open_backend(device);
  const auto after_writing_at = [&](std::ptrdiff_t at) {
    const GuardedBuffer buffer{*backend, {"y", 20, 4, 12}, 0};
    BOOST_TEST(reinterpret_cast<std::uintptr_t>(buffer.data().data()) % 256 == 12);
    backend->fill({buffer.data().data() + at, 4}, std::byte{0});
    return test::refusal<CaseFailure>([&] { buffer.check_guards(); });
  };
  BOOST_TEST(after_writing_at(0) == "(accepted)");
  BOOST_TEST(after_writing_at(16) == "(accepted)");
  BOOST_TEST(after_writing_at(20) == "wrote past the end of y, at element [5]");
  BOOST_TEST(after_writing_at(4020) == "wrote past the end of y, at element [1005]");
  BOOST_TEST(after_writing_at(-4) == "wrote before the start of y, at element [-1]");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
