// Finds out where the wrong elements of an output lie: along each axis, and on a map of tiles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/loader/problem.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

class ErrorLocator {
 public:
  // The buffer must have elements.
  explicit ErrorLocator(const BufferSpec& buffer);

  // Call it once for each wrong element. It is fastest if they come in ascending order.
  void add(std::size_t index, double bound_used);

  [[nodiscard]] WrongElements record() const;

  // "The wrong elements are columns 992 to 999 of every row."
  [[nodiscard]] std::string sentence() const;

 private:
  void enter_row(std::size_t row);

  const BufferSpec& buffer_;
  std::size_t columns_;
  std::size_t tiles_across_;
  std::vector<std::vector<bool>> axes_;  // for each index of each axis: has it a wrong element?
  std::size_t row_start_ = 0;            // of the row that was entered last
  std::size_t first_tile_ = 0;           // of that row
  std::size_t count_ = 0;
  WrongElements flat_;
  ErrorMap map_;
};

}  // namespace gpuharness
