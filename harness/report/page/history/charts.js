// A series as charts of its time and its error over the runs.

const movementTone = (movement) => (movement.ratio > 1 ? "bad" : "good");

// The ticks are at whole runs, and name their revisions.
function revisionAxis(points, width) {
  const stride = Math.ceil(points.length / Math.max(2, Math.floor(width / 130)));
  return {
    values: [0, points.length - 1],
    margin: Math.max(0.5, 0.02 * points.length),
    ticks: points.map((it) => it.index).filter((index) => index % stride === 0),
    format: (index) => points[index].run.revision.replace("gpuharness ", "").slice(0, 10),
  };
}

const pointTip = ({ run, median, used, status }) =>
  [`${run.revision} ${run.subject}`, `${run.started} ${run.host}`,
   status === "passed" ? seconds(median) : status, known(used) && `error used ${percent(used)}`]
    .filter(Boolean).join("\n");

const dotsOf = (series, points, valueOf, colour) => points.map((point) => ({
  x: point.index,
  y: valueOf(point),
  colour: point.status === "passed" ? colour : "bad",
  it: series,
  tip: () => pointTip(point),
}));

function timeChart(series, points) {
  const timed = points.filter((it) => known(it.median));
  if (timed.length === 0) return note("No run timed this case.");
  // At least 4% of the time is in view, so that a steady case looks steady.
  const values = [0.98 * timed[0].fitted, 1.02 * timed[0].fitted, ...timed.map((it) => it.median)];
  const y = { values, format: secondsTo(4) };
  const layout = (width) => ({ title: "Time", x: revisionAxis(points, width), y, height: 190 });
  return chart(layout, (plot) => {
    const { low, high } = plot.y;
    for (const it of series.movements) {
      plot.box([it.from, low], [it.to, high], `band ${it.kind}`, movementTone(it), it.text);
    }
    plot.line([...timed.map((it) => [it.index, Math.min(it.high, high)]),
               ...timed.map((it) => [it.index, Math.max(it.low, low)]).reverse()],
              "band", "series-0");
    const valueOf = (it) => (it.status === "passed" ? it.median : low);
    plot.dots(dotsOf(series, points, valueOf, "series-0"), points.length > 100 ? 3 : 6);
    plot.line(timed.map((it) => [it.index, it.fitted]), "limit");
  });
}

function errorChart(series, points) {
  const judged = points.filter((it) => known(it.used));
  if (!judged.some((it) => it.used > 0)) return judged.length > 0 && note("No run had any error.");
  // A failure may be many times the tolerance, and would flatten the rest.
  const valueOf = (it) => Math.min(it.used, 1);
  const y = { values: [0, ...judged.map(valueOf)], format: percent };
  const layout = (width) =>
    ({ title: "Share of the tolerance", x: revisionAxis(points, width), y, height: 190 });
  return chart(layout, (plot) => {
    plot.line(judged.map((it) => [it.index, valueOf(it)]), "trace", "series-2");
    plot.dots(dotsOf(series, judged, valueOf, "series-2"), points.length > 100 ? 3 : 6);
  });
}
