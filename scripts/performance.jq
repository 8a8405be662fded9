# Fills in the tables of docs/performance.md, which is the input, from the results in $run.
# Each replaces the lines between its marker and the next blank line. The markers are
#   <!-- machine -->
#   <!-- times of VARIANT,VARIANT,... for REGEX -->
# where the regular expression is matched against "operation parameters".

def fixed(decimals):
  (. * pow(10; decimals) | round | tostring) as $digits
  | (("0" * (decimals + 1 - ($digits | length))) // "") + $digits
  | if decimals == 0 then . else .[:-decimals] + "." + .[-decimals:] end;
def three_digits: if . >= 99.95 then fixed(0) elif . >= 9.995 then fixed(1) else fixed(2) end;
def time: if . >= 0.9995e-3 then "\(. * 1e3 | three_digits) ms" else "\(. * 1e6 | three_digits) µs" end;
def row: "| " + join(" | ") + " |";
def table(headings):
  [headings, .[]] | transpose | map(select(any(.[1:][]; . != ""))) | transpose  # without empty columns
  | (.[0] | row), ("|---" * (.[0] | length) + "|"), (.[1:][] | row);

def machine:
  $run[0] as $results | $results.environment | (.devices[] | select(.backend == "cuda")) as $gpu
  | [["GPU", "\($gpu.name) at \($gpu.clocks.sm_hz / 1e6 | round) MHz"],
     ["CUDA, driver", "\($gpu.cuda_runtime), \($gpu.driver)"],
     ["copy bandwidth", "\($gpu.limits.copy_bytes_per_s / 1e9 | round) GB/s"],
     ["float32, float64", ([$gpu.limits | .f32_flops_per_s, .f64_flops_per_s | . / 1e12 | three_digits]
                           | join(", ") + " TFLOP/s")],
     ["cases passed, requirements met", "\($results.summary.passed), \($results.summary.requirements_met)"],
     ["wall time", "\(.wall_s | round) s"]]
  | table(["The run", "Value"]);

# The last variant is held to the one before it, and to the limit.
def times_of($variants; $wanted):
  [$run[0].cases[] | select(.timing and .backend == "cuda" and ("\(.op) \(.problem_label)" | test($wanted)))]
  | if length == 0 then error("no case matches \($wanted)") else . end
  | reduce .[] as $case ({}; .["`\($case.op | sub(".*/"; ""))` \($case.problem_label | gsub(","; ", "))"][$case.variant] = $case)
  | [to_entries[] | .value as $by | [$by[$variants[]]] as $cases | $cases[-1] as $last
     | [(.key | rtrimstr(" ")), ($cases[] | if . then .timing.median_s | time else "" end),
        (if $cases[-2] and $last then $cases[-2].timing.median_s / $last.timing.median_s | three_digits else "" end),
        ($last.throughput | if .fraction_of_limit > 0 and ((.nominal and .fraction_of_limit > 1) | not)
                            then "\(100 * .fraction_of_limit | round)%" + (if .nominal then " nom." else "" end)
                            else "" end)]]
  | table(["Case", "`\($variants[])`", "Speed-up", "Of limit"]);

foreach (rtrimstr("\n") | split("\n")[]) as $line ({};
  if $line == "<!-- machine -->" then {skips: true, lines: [$line, machine]}
  elif $line | startswith("<!-- times of ") then
    ($line | capture("of (?<variants>\\S+) for (?<wanted>.*) -->")) as $marker
    | {skips: true, lines: [$line, times_of($marker.variants | split(","); $marker.wanted)]}
  elif .skips and $line != "" then {skips: true, lines: []}
  else {lines: [$line]} end;
  .lines[])
