#include "tests/browser/chromium.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "tests/support/needs.hpp"

namespace test {
namespace {

// Nothing here waits, so the answer is in the title before the window has loaded.
constexpr const char* error_watch = R"html(<script>
const pageErrors = [];
addEventListener("error", (event) => pageErrors.push(event.message));
setTimeout = (task) => task();
</script>)html";

constexpr const char* probe = R"html(<script>{{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((it) => it.textContent);
  const press = (text) => all("button").find((it) => it.textContent.includes(text)).click();
  const filter = (value) =>
    Object.assign(all("#filter")[0], {{ value }}).dispatchEvent(new Event("input"));
  let value = null;
  try {{
    value = (() => {{ {} }})();
  }} catch (error) {{
    pageErrors.push(String(error));
  }}
  parent.document.title = JSON.stringify({{ value, errors: pageErrors }}).replace(
    /[<>&\u00a0]/g, (letter) => "\\u" + letter.charCodeAt(0).toString(16).padStart(4, "0"));
}}</script>)html";

// A window cannot be as narrow as a phone, but a frame can.
std::string framed(const std::string& page, int width) {
  std::string text = fmt::format(R"(<!doctype html><meta charset="utf-8"><title></title>)"
                                 R"(<iframe width="{}" height="800" srcdoc=")",
                                 width);
  for (const char letter : page) {
    if (letter == '&' || letter == '"') {
      text += letter == '&' ? "&amp;" : "&quot;";
    } else {
      text += letter;
    }
  }
  return text + R"("></iframe>)";
}

std::string find_chromium() {
  const Ran ran = [] {
    const Folder folder;
    const char* search = "command -v chromium || command -v google-chrome";
    return finish(folder, start(folder, {"sh", "-c", search}));
  }();
  if (ran.status == 0) return ran.out.substr(0, ran.out.find('\n'));
  std::cout << "Skipped: neither chromium nor google-chrome is installed\n" << std::flush;
  std::_Exit(exit_skipped);
}

}  // namespace

nlohmann::json in_browser(const Folder& folder, const std::string& script, Screen screen,
                          const std::string& file) {
  static const std::string chromium = find_chromium();
  std::string page = contents_of(folder / file);
  page.insert(page.rfind("</body>"), fmt::format(probe, script));
  page.insert(page.find("<title>"), error_watch);
  const auto opened = folder.write("frame.html", framed(page, screen.width));

  // Chromium's sandbox refuses root, which containers run as. No name resolves, as when offline.
  const Ran ran =
      finish(folder,
             start(folder, {"timeout", "120", chromium, "--headless", "--no-sandbox",
                            "--disable-gpu", "--disable-dev-shm-usage",
                            "--disable-background-networking", "--disable-component-update",
                            "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
                            fmt::format("--blink-settings=preferredColorScheme={:d}", !screen.dark),
                            "--dump-dom", opened.string()}));
  const std::size_t begin = ran.out.find("<title>{");
  BOOST_TEST_REQUIRE(begin != std::string::npos, "the page gave no answer:\n" << ran.err);
  const auto answer =
      nlohmann::json::parse(ran.out.substr(begin + 7, ran.out.find("</title>") - begin - 7));
  BOOST_TEST_REQUIRE(answer["errors"].empty(), answer["errors"].dump());
  return answer["value"];
}

}  // namespace test
