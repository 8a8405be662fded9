// Opens a report in headless Chromium.
#pragma once

#include <string>

#include "tests/support/program.hpp"

#define NEEDS_BROWSER *boost::unit_test::label("browser") * boost::unit_test::disabled()

namespace test {

struct Screen {
  int width = 1280;
  bool dark = false;
};

// Runs `script` as the body of a function once the page in the folder has drawn itself,
// and gives what it returns. An error in the page or in the script fails the test. The script has:
//   all(selector), texts(selector)   the elements that match, and their texts
//   press(text)                      clicks the first button that says this
//   filter(text)                     types into the filter
// Without Chromium, the test program exits with `exit_skipped`.
nlohmann::json in_browser(const Folder& folder, const std::string& script, Screen screen = {},
                          const std::string& file = "report.html");

}  // namespace test
