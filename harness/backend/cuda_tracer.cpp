#include "harness/backend/cuda_tracer.hpp"

#include "harness/common/errors.hpp"

#if __has_include(<cupti.h>)
#include <cuda_runtime_api.h>
#include <cupti.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

#include "harness/backend/cuda_cupti_library.hpp"
#include "harness/common/profiler.hpp"

namespace gpuharness::cuda {
namespace {

constexpr std::size_t record_buffer_bytes = std::size_t{1} << 20;

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

// The names of the calls whose work takes time in a stream but leaves no record contain these.
constexpr std::array<std::string_view, 7> untraced_functions{
    "LaunchHostFunc", "StreamAddCallback", "StreamWaitValue",   "StreamBatchMemOp",
    "Prefetch",       "BatchDecompress",   "ExternalSemaphores"};

// Calls the CUPTI function of this name, with the prototype that the headers give it.
#define GPUHARNESS_CUPTI(name, ...) \
  call_cupti(cupti_library().function<decltype(name)>(#name), __VA_ARGS__)

template <class... Parameters, class... Arguments>
CUptiResult call_cupti(CUptiResult (*function)(Parameters...), Arguments... arguments) {
  return function == nullptr ? CUPTI_ERROR_NOT_SUPPORTED : function(arguments...);
}

void demand(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    throw Unsupported{"another tool in this process is using CUPTI"};
  const char* name = "an unknown error";
  GPUHARNESS_CUPTI(cuptiGetResultString, result, &name);
  throw Unsupported{fmt::format("CUPTI gave {}", name)};
}

// CUPTI's buffer callbacks take no context, and may come on any thread, even as the process ends.
struct Inbox {
  std::mutex mutex;
  Trace trace;
};

Inbox& inbox() {
  static auto* const never_destroyed = new Inbox;
  return *never_destroyed;
}

thread_local CallNumber latest_call = 0;

void CUPTIAPI on_call(void* /*user*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/,
                      const void* data) {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite != CUPTI_API_ENTER || call.functionName == nullptr) return;
  latest_call = call.correlationId;
  const std::string_view name = call.functionName;
  const auto is_in_name = [&](std::string_view part) {
    return name.find(part) != std::string_view::npos;
  };
  if (std::ranges::none_of(untraced_functions, is_in_name)) return;
  const std::scoped_lock lock{inbox().mutex};
  inbox().trace.untraced_calls.push_back({call.correlationId, std::string{name}});
}

// Newer versions of these records only add members after the ones that are read here.
template <class Record>
void add_activity(const CUpti_Activity* any, Trace& trace) {
  const auto* record = reinterpret_cast<const Record*>(any);
  if (record->start == 0 || record->end < record->start) trace.is_complete = false;
  trace.activities.push_back({record->correlationId, record->start, record->end});
}

void CUPTIAPI on_buffer_wanted(std::uint8_t** buffer, std::size_t* bytes,
                               std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(record_buffer_bytes));
  *bytes = *buffer == nullptr ? 0 : record_buffer_bytes;
  *most_records = 0;  // as many as fit
}

void CUPTIAPI on_buffer_filled(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                               std::size_t /*bytes*/, std::size_t filled_bytes) {
  const std::scoped_lock lock{inbox().mutex};
  Trace& trace = inbox().trace;
  CUpti_Activity* record = nullptr;
  while (GPUHARNESS_CUPTI(cuptiActivityGetNextRecord, buffer, filled_bytes, &record) ==
         CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      add_activity<CUpti_ActivityKernel9>(record, trace);
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
      add_activity<CUpti_ActivityMemcpy5>(record, trace);
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
      add_activity<CUpti_ActivityMemcpyPtoP4>(record, trace);
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
      add_activity<CUpti_ActivityMemset4>(record, trace);
  }
  std::size_t dropped = 0;
  GPUHARNESS_CUPTI(cuptiActivityGetNumDroppedRecords, context, stream, &dropped);
  if (dropped > 0) trace.is_complete = false;
  std::free(buffer);
}

// CUPTI converts the GPU's times to this clock. Its default clock can be set back, and PyTorch's
// profiler leaves one behind that counts processor cycles.
std::uint64_t CUPTIAPI steady_nanoseconds() {
  return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

class CuptiTracer final : public Tracer {
 public:
  // Subscribing comes first: it fails if another tool has CUPTI, before that tool is disturbed.
  CuptiTracer() { demand(GPUHARNESS_CUPTI(cuptiSubscribe, &subscriber_, on_call, nullptr)); }
  CuptiTracer(const CuptiTracer&) = delete;
  CuptiTracer& operator=(const CuptiTracer&) = delete;

  ~CuptiTracer() override {
    switch_recording(false);
    GPUHARNESS_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    GPUHARNESS_CUPTI(cuptiUnsubscribe, subscriber_);
  }

  // Tries recording once, so that a refusal comes now and not in the middle of a timing.
  void attach() {
    demand(GPUHARNESS_CUPTI(cuptiActivityRegisterTimestampCallback, steady_nanoseconds));
    demand(GPUHARNESS_CUPTI(cuptiActivityRegisterCallbacks, on_buffer_wanted, on_buffer_filled));
    demand(switch_recording(true));
    const CallNumber first = mark();
    if (mark() <= first) throw Unsupported{"CUPTI does not see this process's CUDA calls"};
    demand(switch_recording(false));
    std::ignore = collect();
  }

  // If this fails, every later trace is incomplete.
  void set_recording(bool on) override {
    if (on != is_recording_) switch_recording(on);
  }

  CallNumber mark() override {
    cudaPeekAtLastError();  // a call that does nothing but take a number
    return latest_call;
  }

  Trace collect() override {
    const CUptiResult flushed =
        GPUHARNESS_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const std::scoped_lock lock{inbox().mutex};
    Trace trace = std::exchange(inbox().trace, {});
    if (flushed != CUPTI_SUCCESS || has_failed_) trace.is_complete = false;
    std::ranges::sort(trace.activities, {}, &Activity::call);
    return trace;
  }

 private:
  // Returns the first error.
  CUptiResult switch_recording(bool on) {
    is_recording_ = on;
    CUptiResult first_error = CUPTI_SUCCESS;
    const auto note = [&](CUptiResult result) {
      if (first_error == CUPTI_SUCCESS) first_error = result;
    };
    for (const auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API})
      note(GPUHARNESS_CUPTI(cuptiEnableDomain, on ? 1U : 0U, subscriber_, domain));
    for (const CUpti_ActivityKind kind : traced_kinds) {
      note(on ? GPUHARNESS_CUPTI(cuptiActivityEnable, kind)
              : GPUHARNESS_CUPTI(cuptiActivityDisable, kind));
    }
    has_failed_ = has_failed_ || first_error != CUPTI_SUCCESS;
    return first_error;
  }

  CUpti_SubscriberHandle subscriber_ = nullptr;
  bool is_recording_ = false;
  bool has_failed_ = false;
};

#undef GPUHARNESS_CUPTI

}  // namespace

std::unique_ptr<Tracer> open_cupti_tracer() {
  if (attached_profiler()) throw Unsupported{"a profiler is using CUPTI"};
  if (!cupti_library().is_open()) {
    throw Unsupported{fmt::format("CUPTI was not found ({}); add its folder to LD_LIBRARY_PATH",
                                  cupti_library().error())};
  }
  auto tracer = std::make_unique<CuptiTracer>();
  tracer->attach();
  return tracer;
}

}  // namespace gpuharness::cuda
#else
std::unique_ptr<gpuharness::Tracer> gpuharness::cuda::open_cupti_tracer() {
  throw Unsupported{"this gpuharness was built without CUPTI's headers"};
}
#endif
