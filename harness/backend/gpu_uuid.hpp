// A GPU's UUID as nvidia-smi prints it and CUDA_VISIBLE_DEVICES takes it.
#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

namespace gpuharness {

inline std::string spell_gpu_uuid(std::span<const char, 16> bytes) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

}  // namespace gpuharness
