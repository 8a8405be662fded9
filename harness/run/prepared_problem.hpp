// A problem with its inputs and the reference's answer, made once for all its variants.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/loader/problem.hpp"
#include "harness/run/job.hpp"
#include "harness/validate/expectation.hpp"
#include "harness/validate/workspace.hpp"

namespace gpuharness {

using PhaseListener = std::function<void(Phase)>;

class PreparedProblem {
 public:
  // Throws CaseFailure, before it takes any memory, if the host or the backend has too little.
  PreparedProblem(Problem problem, std::int64_t seed, const Backend& backend,
                  const PhaseListener& enter);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const std::vector<BufferSpec>& buffers() const { return problem_.spec().buffers; }
  [[nodiscard]] const InputSet& inputs() const { return inputs_; }

  // Other data for a first, unchecked launch: whatever a variant keeps from that launch is wrong
  // for the next. The constants are not among them.
  [[nodiscard]] const InputSet& rehearsal_inputs() const;
  // Makes them now. Before a set-up, the generator's memory does not come on top of the variant's.
  void make_rehearsal_inputs() const;
  // Drops them if they are large, until they are asked for again. Returns whether it did.
  bool spare_rehearsal_inputs() const;

  // A large problem's outputs are stated a part at a time. This runs the reference as often as it
  // must, and calls `visit` while each part is there.
  enum class Order : std::uint8_t { any, ascending };
  void for_each_part(Order order, const std::function<void(Part)>& visit) const;

  // It stays at one address, and holds the part that was stated last.
  [[nodiscard]] const gh_expected& expected(std::size_t output) const {
    return expectations_.at(output)->abi();
  }
  [[nodiscard]] const Named<double>& metrics() const { return metrics_; }

 private:
  void restate(std::size_t part) const;
  void run_reference() const;

  Problem problem_;
  std::int64_t seed_;
  std::size_t parts_;
  InputSet inputs_;
  mutable InputSet rehearsal_inputs_;
  std::vector<std::unique_ptr<Expectation>> expectations_;  // null for inputs
  mutable std::optional<std::size_t> stated_ = 0;           // the part that they hold
  mutable Named<double> metrics_;
};

// The `metric` callback of the ABI, for a context that is a Named<double>.
void record_metric(void* metrics, const char* name, double value) noexcept;

}  // namespace gpuharness
