#include "harness/measure/nvtx.hpp"

#include <string_view>

#ifdef GPUHARNESS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace gpuharness {

#ifdef GPUHARNESS_NVTX
namespace {

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("gpuharness");
  return handle;
}

}  // namespace

void push_range(const char* name) {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name;
  nvtxDomainRangePushEx(domain(), &attributes);
}

void pop_range() { nvtxDomainRangePop(domain()); }
#else
void push_range(const char* /*name*/) {}
void pop_range() {}
#endif

std::string range_name(std::string id) {
  for (char& letter : id) {
    if (std::string_view{R"(/,@[]*+\)"}.find(letter) != std::string_view::npos) letter = ':';
  }
  return id;
}

}  // namespace gpuharness
