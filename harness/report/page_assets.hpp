// The files of page/, which assets.cmake compiles in.
#pragma once

#include <string_view>

namespace gpuharness {

extern const std::string_view page_html;
extern const std::string_view page_css;
extern const std::string_view page_js;
extern const std::string_view history_html;
extern const std::string_view history_js;

}  // namespace gpuharness
