#include "tests/browser/chromium.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "tests/support/needs.hpp"

namespace test {
namespace {

constexpr const char* error_watch = R"html(<script>
const pageErrors = [];
addEventListener("error", (event) => pageErrors.push(event.message));
addEventListener("securitypolicyviolation", (event) => pageErrors.push(event.blockedURI));
</script>)html";

constexpr const char* probe = R"html(<script>
(async () => {{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((it) => it.textContent);
  const press = (text) => all("button").find((it) => it.textContent.includes(text)).click();
  const filter = (text) => new Promise((done) => {{
    Object.assign(all("#filter")[0], {{ value: text }}).dispatchEvent(new Event("input"));
    setTimeout(done, 500);
  }});
  {}
}})().catch((error) => pageErrors.push(String(error))).then((value) =>
  parent.postMessage({{ value: value ?? null, errors: pageErrors }}, "*"));
</script>)html";

// A window cannot be as narrow as a phone, but a frame can.
constexpr const char* frame = R"html(<!doctype html><script>
addEventListener("message", (event) => (document.body.textContent =
  JSON.stringify(event.data).replace(/[<>&\u00a0]/g, (letter) =>
    "\\u" + letter.charCodeAt(0).toString(16).padStart(4, "0"))));
</script><body><iframe src="probed.html" width="{}" height="800" style="border: 0"></iframe>)html";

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

nlohmann::json in_browser(const Folder& folder, const std::string& script, Screen screen) {
  static const std::string chromium = find_chromium();
  std::string page = contents_of(folder / "report.html");
  page.insert(page.rfind("</body>"), fmt::format(probe, script));
  page.insert(page.find("<title>"), error_watch);
  folder.write("probed.html", page);
  const auto opened = folder.write("frame.html", fmt::format(frame, screen.width));

  // Chromium's sandbox refuses root, which containers run as. No name resolves, as when offline.
  const Ran ran =
      finish(folder,
             start(folder, {"timeout", "120", chromium, "--headless", "--no-sandbox",
                            "--disable-gpu", "--disable-dev-shm-usage",
                            "--disable-background-networking", "--disable-component-update",
                            "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
                            fmt::format("--blink-settings=preferredColorScheme={:d}", !screen.dark),
                            "--virtual-time-budget=20000", "--dump-dom", opened.string()}));
  const std::size_t begin = ran.out.find("<body>{");
  BOOST_TEST_REQUIRE(begin != std::string::npos, "the page gave no answer:\n"
                                                     << ran.out << ran.err);
  const auto answer =
      nlohmann::json::parse(ran.out.substr(begin + 6, ran.out.rfind("</body>") - begin - 6));
  BOOST_TEST_REQUIRE(answer["errors"].empty(), answer["errors"].dump());
  return answer["value"];
}

}  // namespace test
