// Axes. An axis is {values, format, label, log}, and spans its values with a margin.

function evenTicks(low, high, wanted) {
  const rough = (high - low) / wanted;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((m) => m * decade).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function logTicks(low, high, wanted) {
  const decades = Math.log10(high) - Math.log10(low);
  if (decades < 0.7) return evenTicks(low, high, wanted);
  const stride = Math.ceil(decades / wanted);
  const multiples = 3 * decades <= wanted + 1 ? [1, 2, 5] : decades < 2 ? [1, 3] : [1];
  const ticks = [];
  const first = stride * Math.floor(Math.log10(low) / stride);
  for (let power = first; power <= Math.log10(high); power += stride) {
    ticks.push(...multiples.map((m) => m * 10 ** power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

// A function from a value to a pixel between `from` and `to`, with `low`, `high` and `ticks`.
function makeScale(axis, from, to, tickSpacing) {
  const warp = axis.log ? Math.log10 : (value) => value;
  const unwarp = axis.log ? (value) => 10 ** value : (value) => value;
  const warped = axis.values.map(warp).filter(known);
  let [start, end] = warped.length > 0 ? [smallest(warped), largest(warped)] : [0, 1];
  const margin = 0.05 * (end - start) || (axis.log ? 0.3 : 0.01 * Math.abs(end) || 1);
  if (axis.log || start !== 0) start -= margin;
  end += margin;

  const scale = (value) => from + ((warp(value) - start) / (end - start)) * (to - from);
  [scale.low, scale.high] = [unwarp(start), Math.min(unwarp(end), Number.MAX_VALUE)];
  const wanted = Math.max(3, Math.floor(Math.abs(to - from) / tickSpacing));
  scale.ticks = axis.ticks ?? (axis.log ? logTicks : evenTicks)(scale.low, scale.high, wanted);
  return scale;
}
