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
const percent = ifKnown((share) => (share >= 100 ? times(share) : `${figure(100 * share)}%`));
const change = ifKnown((ratio) =>
  ratio >= 3 ? times(ratio) : `${ratio < 1 ? "−" : "+"}${Math.abs(100 * ratio - 100).toFixed(1)}%`);
const spoken = (word) => word.replaceAll("_", " ");

function errorUsed(accuracy) {
  if (!accuracy) return "";
  if (accuracy.allowance === "exact") return accuracy.bound_used === 0 ? "exact" : "inexact";
  if (!known(accuracy.bound_used) || accuracy.bound_used > 1e300) return "all";
  return percent(accuracy.bound_used) + (accuracy.allowance === "estimated" ? " est." : "");
}

function limitingRate(throughput) {
  if (!positive(throughput?.fraction_of_limit)) return "";
  const isArithmetic = throughput.limited_by === "arithmetic";
  return isArithmetic ? flops(throughput.flops_per_s) : bandwidth(throughput.bytes_per_s);
}

function shareOfLimit(throughput) {
  if (!positive(throughput?.fraction_of_limit)) return "";
  const share = throughput.fraction_of_limit;
  return (share < 0.001 ? "<0.1%" : percent(share)) + (throughput.nominal ? " nom." : "");
}
