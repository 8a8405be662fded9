// Speed-up and error, as a row of dots for each operation, or for each problem of a single one.

const mostRows = 48;

// The rows with the largest values are those shown. `mark` labels the line at 1.
function rankingChart(title, shown, valueOf, format, mark) {
  const isOneOperation = shown.every((it) => it.op === shown[0].op);
  const rowOf = (it) => (isOneOperation ? it.problem_label || "(defaults)" : it.op);
  const all = [...groupBy(shown, rowOf)]
    .map(([name, group]) => ({ name, group, top: largest(group.map(valueOf)) }))
    .sort((a, b) => b.top - a.top);
  const rows = all.slice(0, mostRows);
  const dots = rows.flatMap(({ group }, row) => group.map((it) => {
    const dot = dotOf(it, valueOf(it), -row);
    return it.status === "passed" ? dot : { ...dot, colour: "bad" };
  }));
  const layout = (width) => {
    const letters = Math.min(largest(rows.map(({ name }) => name.length)), Math.floor(width / 15));
    const shortened = (name) => (name.length > letters ? `…${name.slice(1 - letters)}` : name);
    return {
      title,
      height: 16 * rows.length + 40,
      left: 6.4 * letters + 10,
      x: { values: [0.8, 1.25, ...dots.map(({ x }) => x)], log: true, format },
      y: {
        values: [1.3, 0.3 - rows.length],
        margin: 0,
        ticks: rows.map((_, row) => -row),
        format: (y) => shortened(rows[Math.abs(y)].name),
      },
    };
  };
  return [
    chart(layout, (plot) => {
      plot.line([[1, plot.y.low], [1, plot.y.high]], "limit");
      const isLeft = plot.x(1) < (plot.x(plot.x.low) + plot.x(plot.x.high)) / 2;
      plot.text(plot.x(1) + (isLeft ? 5 : -5), 17, mark, isLeft ? "start" : "end", "limit-label");
      plot.dots(dots);
    }),
    legend(new Map(dots.map(({ it, colour }) =>
      [colour === "bad" ? "failed" : it.variant, colour]))),
    all.length > mostRows && note(`The top ${mostRows} of ${all.length}. Filter for the others.`),
  ];
}

function speedUpCard(shown) {
  const rivals = shown.filter((it) => positive(it.speedUp) && it.speedUpOver !== it);
  return rivals.length > 0 && card("Speed-up",
    "Over the problem's fastest vendor variant, else over its baseline variant.",
    rankingChart("Speed-up", rivals, (it) => it.speedUp, times, "as fast"));
}

function errorCard(shown) {
  const judged = shown.filter((it) => it.accuracy);
  if (judged.length === 0) return null;
  const inexact = judged.filter((it) => it.accuracy.bound_used !== 0);
  const used = (it) => Math.max(1e-5, Math.min(1e3, it.accuracy.bound_used ?? Infinity));
  return card("Error against tolerance",
    "Each case's worst element, from 0.001% to 1,000×. Without any error: " +
    `${count(judged.length - inexact.length)} of ${count(judged.length)} cases.`,
    inexact.length > 0 &&
      rankingChart("Error against tolerance", inexact, used, percent, "tolerance"));
}

function allUlpsCard(shown) {
  const histogram = Array(34).fill(0);
  for (const it of shown) it.accuracy?.ulp_histogram.forEach((n, bin) => (histogram[bin] += n));
  return ulpCard(histogram,
    "Elements of all these cases. A result near zero can be many ULPs off and still be right.");
}

function rankingsSection(shown) {
  const parts = [grid(speedUpCard(shown), errorCard(shown)), allUlpsCard(shown)];
  return parts.some(Boolean) && div("stack", parts);
}
