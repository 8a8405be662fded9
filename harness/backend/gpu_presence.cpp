#include "harness/backend/gpu_presence.hpp"

#include <fnmatch.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace gpuharness {
namespace {

std::string first_word_of(const std::filesystem::path& file) {
  std::string word;
  std::ifstream{file} >> word;
  return word;
}

// NVIDIA also makes bridges and sound devices. Class 3 is that of display controllers.
bool is_nvidia_gpu(const std::filesystem::path& pci_device) {
  return first_word_of(pci_device / "vendor") == "0x10de" &&
         first_word_of(pci_device / "class").starts_with("0x03");
}

}  // namespace

std::optional<std::string> find_nvidia_gpu() {
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
      visible != nullptr && (*visible == '\0' || std::string_view{visible} == "-1")) {
    return std::nullopt;
  }
  std::error_code absent;
  const char* pci = std::getenv("GPUHARNESS_PCI_DEVICES");
  for (const auto& device :
       std::filesystem::directory_iterator{pci == nullptr ? "/sys/bus/pci/devices" : pci, absent}) {
    if (is_nvidia_gpu(device.path())) return "PCI " + device.path().filename().string();
  }
  // A sandbox may show the device files and no bus.
  for (const auto& file : std::filesystem::directory_iterator{"/dev", absent}) {
    if (fnmatch("/dev/nvidia[0-9]*", file.path().c_str(), 0) == 0) return file.path().string();
  }
  return std::nullopt;
}

}  // namespace gpuharness
