// Nsight Compute's counters for the kernels of one launch.
#pragma once

#include <array>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/report/table.hpp"

namespace gpuharness {

namespace counter {
inline constexpr const char* nanoseconds = "gpu__time_duration.sum";
inline constexpr const char* read = "dram__bytes_read.sum";
inline constexpr const char* written = "dram__bytes_write.sum";
inline constexpr const char* occupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
inline constexpr const char* registers = "launch__registers_per_thread";
inline constexpr const char* spilled = "l1tex__t_bytes_pipe_lsu_mem_local_op_st.sum";
}  // namespace counter

// Some architectures, such as the RTX 50 series, have dram__bytes_op_read.sum and
// dram__bytes_op_write.sum instead. Nsight Compute takes whichever match this pattern.
inline constexpr const char* dram_counters = R"(regex:^dram__bytes(_op)?_(read|write)\.sum$)";

inline constexpr std::array standard_counters{
    counter::nanoseconds, dram_counters, counter::occupancy, counter::registers, counter::spilled};

struct KernelCounters {
  std::string name;
  std::size_t launches = 0;
  std::map<std::string, double> totals;  // over its launches

  // Returns the total over the launches for a `.sum` counter, and the mean for any other.
  [[nodiscard]] std::optional<double> operator[](const std::string& counter) const;
};

// Parses ncu's raw page, exported as CSV in base units. Lines outside the table are ignored. The
// DRAM counters also appear under the names above, whatever the architecture calls them.
std::vector<KernelCounters> read_counters(std::istream& csv);

// `minimum_bytes` is the operation's minimum traffic. An extra counter whose name has no suffix
// shows its .sum, .ratio or .pct.
Table counter_table(const std::vector<KernelCounters>& kernels, double minimum_bytes,
                    const std::vector<std::string>& extra_counters);

}  // namespace gpuharness
