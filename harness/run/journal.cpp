#include "harness/run/journal.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <iostream>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/results/record_fields.hpp"
#include "harness/run/output_folder.hpp"

namespace gpuharness {

void fields(Is<FinishedCase> auto& record, const auto& field) {
  field("id", record.id);
  field("outcome", record.outcome);
  field("dump", record.dump);
  field("is_bad_input", record.is_bad_input);
  field("awaits_sanitizers", record.awaits_sanitizers);
  field("launch_s", record.launch_s);
}

namespace {

constexpr const char* journal_key = "gpuharness_journal";

// Returns null if the line is damaged or lacks its final line feed.
Json read_journal_line(std::istream& in) {
  constexpr int max_depth = 16;  // nlohmann::json copies values recursively
  std::string line;
  if (!std::getline(in, line) || in.eof()) return {};
  Json json = Json::parse(
      line, [](int depth, Json::parse_event_t, Json&) { return depth <= max_depth; }, false);
  return json.is_discarded() ? Json{} : json;
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, RunIdentity identity)
    : file_{folder / journal_file}, identity_{std::move(identity)} {}

bool Journal::load() {
  if (!exists(file_)) return false;
  std::ifstream in = open_for_reading(file_);
  const auto refuse = [&](const std::string& cause) {
    throw BadInput{
        fmt::format("{}: cannot be resumed, because {}. Leave out --resume to start over.",
                    file_.string(), cause)};
  };
  const Json header = read_journal_line(in);
  if (!header.contains(journal_key) || !header[journal_key].is_object())
    refuse("its first line is damaged");
  for (const auto& [what, value] : identity_) {
    if (header[journal_key].value(what, Json{}) != value) refuse("that run had another " + what);
  }
  try {
    while (true) {
      loaded_bytes_ = static_cast<std::uintmax_t>(in.tellg());
      for (const FinishedCase& finished : decode<std::vector<FinishedCase>>(read_journal_line(in)))
        loaded_[finished.id] = finished;
    }
  } catch (const JsonTypeError&) {
    return true;  // the end of the file, or a damaged line, whose cases run again
  }
}

void Journal::open() {
  if (loaded_bytes_ > 0) {
    resize_file(file_, loaded_bytes_);
  } else {
    write_file(file_, [&](std::ostream& out) {
      out << json_text({{journal_key, encode(identity_)}}, -1) << '\n';
    });
  }
  out_.open(file_, std::ios::binary | std::ios::app);
  if (!out_)
    throw BadInput{fmt::format("{}: cannot be written: {}.", file_.string(), std::strerror(errno))};
}

void Journal::append(const std::vector<FinishedCase>& cases) {
  if (!out_ || cases.empty()) return;
  if (out_ << json_text(encode(cases), -1) << '\n' << std::flush) return;
  std::cerr << printable(
                   fmt::format("{}: cannot be written: {}. --resume would continue from here.",
                               file_.string(), std::strerror(errno)))
            << '\n';
}

}  // namespace gpuharness
