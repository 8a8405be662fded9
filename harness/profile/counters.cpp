#include "harness/profile/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>

#include "harness/common/text.hpp"
#include "harness/common/value.hpp"

namespace gpuharness {
namespace {

std::vector<std::string> cells_of(const std::string& line) {
  const boost::tokenizer<boost::escaped_list_separator<char>> cells{line, {"", ",", "\""}};
  return {cells.begin(), cells.end()};
}

void add_usual_dram_names(KernelCounters& kernel) {
  for (const auto& [usual, other] : {std::pair{counter::read, "dram__bytes_op_read.sum"},
                                     std::pair{counter::written, "dram__bytes_op_write.sum"}}) {
    if (const auto bytes = kernel[other]) kernel.totals.try_emplace(usual, *bytes);
  }
}

void add_kernel(Table& table, const KernelCounters& kernel, double minimum_bytes,
                const std::vector<std::string>& extra_counters) {
  const auto shown = [&](const char* name, const auto& spell_value) {
    const auto value = kernel[name];
    return Table::Cell{value ? spell_value(*value) : ""};
  };
  const double moved = kernel[counter::read].value_or(0) + kernel[counter::written].value_or(0);
  table.add_row(
      {{kernel.name},
       {std::to_string(kernel.launches)},
       shown(counter::nanoseconds, [](double ns) { return format_seconds(ns / 1e9); }),
       shown(counter::read, format_bytes),
       shown(counter::written, format_bytes),
       {minimum_bytes > 0 && kernel[counter::read] ? fmt::format("{:.2f}x", moved / minimum_bytes)
                                                   : ""},
       shown(counter::occupancy, [](double each) { return fmt::format("{:.1f}%", each); }),
       shown(counter::registers, [](double each) { return fmt::format("{:.0f}", each); }),
       shown(counter::spilled, format_bytes)});
  std::vector<std::string> notes;
  for (const std::string& wanted : extra_counters) {
    const std::size_t before = notes.size();
    for (const auto& [name, total] : kernel.totals) {
      if (name != wanted && name != wanted + ".sum" && name != wanted + ".ratio" &&
          name != wanted + ".pct")
        continue;
      notes.push_back(fmt::format("{} {:.6g}", name, kernel[name].value_or(0)));
    }
    if (notes.size() == before) notes.push_back(wanted + " was not collected");
  }
  table.add_note(notes);
}

}  // namespace

std::optional<double> KernelCounters::operator[](const std::string& counter) const {
  const auto found = totals.find(counter);
  if (found == totals.end()) return std::nullopt;
  return found->second / static_cast<double>(counter.ends_with(".sum") ? 1 : launches);
}

std::vector<KernelCounters> read_counters(std::istream& csv) {
  std::vector<KernelCounters> kernels;
  std::vector<std::string> headings;
  for (std::string line; std::getline(csv, line);) {
    std::vector<std::string> cells = cells_of(line);
    if (line.starts_with(R"("ID",)")) headings = cells;
    const auto name_column =
        static_cast<std::size_t>(std::ranges::find(headings, "Kernel Name") - headings.begin());
    if (cells.size() != headings.size() || name_column >= cells.size() || !parse_integer(cells[0]))
      continue;

    auto kernel = std::ranges::find(kernels, cells[name_column], &KernelCounters::name);
    if (kernel == kernels.end()) kernel = kernels.insert(kernel, {cells[name_column], 0, {}});
    ++kernel->launches;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::erase(cells[i], ',');  // thousands separators
      if (const auto value = parse_real(cells[i])) kernel->totals[headings[i]] += *value;
    }
  }
  for (KernelCounters& kernel : kernels) add_usual_dram_names(kernel);
  return kernels;
}

Table counter_table(const std::vector<KernelCounters>& kernels, double minimum_bytes,
                    const std::vector<std::string>& extra_counters) {
  Table table{{"kernel", "launches", "time", "DRAM read", "written", "of minimum", "occupancy",
               "registers", "spills"},
              1};
  KernelCounters together{"(together)", 0, {}};
  for (const KernelCounters& kernel : kernels) {
    add_kernel(table, kernel, minimum_bytes, extra_counters);
    together.launches += kernel.launches;
    for (const char* sum : {counter::nanoseconds, counter::read, counter::written}) {
      if (const auto value = kernel[sum]) together.totals[sum] += *value;
    }
  }
  if (kernels.size() > 1) add_kernel(table, together, minimum_bytes, {});
  table.add_note({"the operation's minimum traffic is " + format_bytes(minimum_bytes)});
  return table;
}

}  // namespace gpuharness
