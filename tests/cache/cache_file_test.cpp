#include "harness/engine/cache_file.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "tests/support/folder.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(cache_file)

using gpuharness::CacheFileReader;
using gpuharness::CacheFileWriter;
using Bytes = std::vector<std::byte>;

BOOST_AUTO_TEST_CASE(sparse_arrays_return_whole_and_their_zeros_take_no_room) {
  const Folder folder;
  std::mt19937 generator{1};
  Bytes sparse(3'000'001);
  for (int i = 0; i < 3; ++i) sparse[generator() % sparse.size()] = std::byte{1};
  sparse.back() = std::byte{2};
  CacheFileWriter{{sparse, {}}}.write(folder / "entry", {{"key", 5}});
  BOOST_TEST(file_size(folder / "entry") < sparse.size() / 2);

  Bytes back(sparse.size());
  CacheFileReader reader{folder / "entry"};
  reader.read({back, {}});
  BOOST_TEST(reader.record().at("key") == 5);
  BOOST_TEST((back == sparse));
}

BOOST_AUTO_TEST_CASE(any_changed_byte_or_lost_end_is_damage_and_leaves_the_arrays_zero) {
  const Folder folder;
  Bytes array(21, std::byte{7});
  CacheFileWriter{{array}}.write(folder / "entry", {{"key", 5}});
  const std::string whole = contents_of(folder / "entry");
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    for (const std::string& bytes : {changed, whole.substr(0, i)}) {
      Bytes back(array.size());
      BOOST_CHECK_THROW(CacheFileReader{folder.write("damaged", bytes)}.read({back}),
                        CacheFileReader::Damaged);
      BOOST_TEST((back == Bytes(array.size())));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
