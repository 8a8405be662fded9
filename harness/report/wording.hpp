// Figures and findings in the words that every format shares.
#pragma once

#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

std::string percent(double share);
// "12.5% est."
std::string share_of_tolerance(const Accuracy& accuracy);
// "checked 8 of 1024"
std::string how_much_checked(const Accuracy& accuracy);
// The first, and the second too if the case is sampled.
std::string error_used(const Accuracy& accuracy);

// "no double-precision reference: checked against files"
std::string without_reference(const std::string& expected_from);
// How the check of a case fell short of a full one against a reference. Empty if it did not.
std::string limits_of_check(const CaseResult& result);

// Bytes or arithmetic, whichever limits the case.
std::string limiting_rate(const Throughput& throughput);

std::string share_of_limit(const Throughput& throughput);

// "too noisy"
std::string spoken(Change verdict);

// "+2.9%", or nothing unless both runs timed the case.
std::string time_change(const CaseChange& change);

// "error used rose from 1.0% to 40.0%", or nothing unless it grew much.
std::string error_change(const CaseChange& change);

// "commit 84d74bfd30 with changes"
std::string commit_name(const std::string& commit, bool dirty);

// "84d74bfd30 with changes". A name that is no hash, such as a tag, is kept whole.
std::string revision_name(const Revision& revision);

// "1 slower, 280 same; threshold 2% or 0.5 µs"
std::string count_changes(const Changes& changes);

// Those that are notable, or all of them, the gravest first.
std::vector<const CaseChange*> ranked_changes(const Changes& changes, bool every_case);

}  // namespace gpuharness
