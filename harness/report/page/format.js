// Figures in words. JSON spells a number that is not finite as null, and each of these gives "".

const known = Number.isFinite;
const positive = (value) => known(value) && value > 0;
const ifKnown = (format) => (value) => (known(value) ? format(value) : "");

function scaled(value, prefixes, unit, digits = 3) {
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step + 1 < prefixes.length; ++step) value /= 1000;
  return `${Number(value.toPrecision(digits))} ${prefixes[step]}${unit}`;
}

const inUnits = (unit) => ifKnown((value) => scaled(value, ["", ..."kMGTP"], unit));
const secondsTo = (digits) => ifKnown((s) => scaled(s * 1e9, [..."nµm", ""], "s", digits));
const seconds = secondsTo(3);
const bytes = inUnits("B");
const bandwidth = inUnits("B/s");
const flops = inUnits("FLOP/s");
const count = ifKnown((value) => value.toLocaleString("en"));
const figure = ifKnown((value) => {
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  return isPlain ? String(Number(value.toPrecision(3))) : value.toExponential(1).replace(".0", "");
});
const times = ifKnown((ratio) => `${figure(ratio)}×`);
const percent = ifKnown((share) => {
  if (share > 0 && share < 0.99e-5) return "<0.001%";
  return share >= 100 ? times(share) : `${figure(100 * share)}%`;
});
const change = ifKnown((ratio) => {
  if (ratio >= 3) return times(ratio);
  const size = Math.abs(100 * ratio - 100).toFixed(1);
  return `${size === "0.0" ? "" : ratio < 1 ? "−" : "+"}${size}%`;
});
const spoken = (word) => word.replaceAll("_", " ");

function shareOfTolerance({ allowance, bound_used: used }) {
  if (allowance === "exact") return used === 0 ? "exact" : "inexact";
  if (!known(used) || used > 1e300) return "all";
  return percent(used) + ({ estimated: " est.", chosen: " chosen" }[allowance] ?? "");
}

function errorUsed(accuracy) {
  if (!accuracy) return "";
  const { checked, total } = accuracy;
  return shareOfTolerance(accuracy) + (checked < total ? ` (checked ${checked} of ${total})` : "");
}

function limitingRate(throughput) {
  if (!positive(throughput?.fraction_of_limit)) return "";
  const isArithmetic = throughput.limited_by === "arithmetic";
  return isArithmetic ? flops(throughput.flops_per_s) : bandwidth(throughput.bytes_per_s);
}

// A nominal count that passes the limit only shows that the variant skips work.
const hasShareOfLimit = (throughput) => positive(throughput?.fraction_of_limit) &&
  !(throughput.nominal && throughput.fraction_of_limit > 1);

function shareOfLimit(throughput) {
  if (!hasShareOfLimit(throughput)) return "";
  return percent(throughput.fraction_of_limit) + (throughput.nominal ? " nom." : "");
}

const requirementKinds = new Map([
  ["speedup_over", ["speed-up at least", times]],
  ["fraction_at_least", ["share of the limit at least", percent]],
  ["time_at_most_s", ["time at most", seconds]],
  ["bound_used_at_most", ["error used at most", percent]],
]);
const requirementKind = (need) => requirementKinds.get(need.key) ?? [need.key, figure];
const requirementAmount = (need, value) => requirementKind(need)[1](value);
const requirementName = (need) =>
  `${requirementKind(need)[0]} ${requirementAmount(need, need.wanted)} ${need.over ?? ""}`;
