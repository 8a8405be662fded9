// What the standard streams can show.
#pragma once

#include <string>

namespace gpuharness {

// Standard output is a terminal, and NO_COLOR is not set.
bool wants_colour();

// One line on standard error.
void tell(const std::string& message);

// A line on standard error that each call replaces. Without a terminal, the first case
// is printed, and then the current line now and then.
void show_status(const std::string& text);
// While a launch of the case reports its progress, the line starts with a bar.
void show_progress(std::size_t number, std::size_t count, const std::string& id);

}  // namespace gpuharness
