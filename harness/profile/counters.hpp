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

inline constexpr std::array standard_counters{counter::nanoseconds, counter::read,
                                              counter::written,     counter::occupancy,
                                              counter::registers,   counter::spilled};

struct KernelCounters {
  std::string name;
  std::size_t launches = 0;
  std::map<std::string, double> totals;  // over its launches

  // The total of a counter that is a sum, and else the mean.
  [[nodiscard]] std::optional<double> operator[](const std::string& counter) const;
};

// From the raw page as CSV, in base units. Lines that are no part of the table are passed over.
std::vector<KernelCounters> read_counters(std::istream& csv);

// `asked` are further counters; one without a suffix shows all of its own.
Table counter_table(const std::vector<KernelCounters>& kernels, double least_bytes,
                    const std::vector<std::string>& asked);

}  // namespace gpuharness
