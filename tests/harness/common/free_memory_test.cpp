#include "harness/common/free_memory.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/support/folder.hpp"

namespace test {

// The files of a machine that has 102,400 bytes free.
struct SmallMachine {
  SmallMachine() { root.write("proc/meminfo", "MemTotal:  200 kB\nMemAvailable:  100 kB\n"); }

  [[nodiscard]] std::size_t available() const {
    return gpuharness::available_host_bytes(root.path());
  }

  Folder root;
};

BOOST_FIXTURE_TEST_SUITE(free_memory, SmallMachine)

BOOST_AUTO_TEST_CASE(without_a_limit_it_is_the_machines) {
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/memory.max", "max\n");
  BOOST_TEST(available() == 102'400);
}

BOOST_AUTO_TEST_CASE(a_container_has_its_limit_less_what_cannot_be_dropped) {
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/memory.max", "150000\n");
  root.write("sys/fs/cgroup/memory.stat",
             "inactive_anon 70000\nactive_anon 2000\nactive_file 50000\nunevictable 300\n");
  BOOST_TEST(available() == 77'700);
}

BOOST_AUTO_TEST_CASE(a_task_is_held_to_the_limit_of_its_job) {
  root.write("proc/self/cgroup", "0::/job_7/step_0/task_0\n");
  root.write("sys/fs/cgroup/job_7/memory.max", "9000\n");
  root.write("sys/fs/cgroup/job_7/memory.stat", "active_anon 4000\n");
  root.write("sys/fs/cgroup/job_7/step_0/memory.max", "8000\n");
  root.write("sys/fs/cgroup/job_7/step_0/task_0/memory.max", "max\n");
  BOOST_TEST(available() == 5000);
}

BOOST_AUTO_TEST_CASE(so_it_is_in_the_first_version_of_control_groups) {
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job_7\n0::/\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  root.write("sys/fs/cgroup/memory/job_7/memory.limit_in_bytes", "9000\n");
  root.write("sys/fs/cgroup/memory/job_7/memory.stat", "active_anon 10\ntotal_active_anon 3000\n");
  BOOST_TEST(available() == 6000);
}

BOOST_AUTO_TEST_CASE(a_group_above_its_limit_has_nothing) {
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/memory.max", "1000\n");
  root.write("sys/fs/cgroup/memory.stat", "active_anon 1001\n");
  BOOST_TEST(available() == 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
