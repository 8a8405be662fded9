// The runs, and the series of each case on each device.

const stored = JSON.parse(document.getElementById("history").textContent);
const { runs } = stored.facts;

// Made only for the series that are drawn. A time is NaN where the run has none.
function pointsOf({ columns, failures }) {
  const time = (column, index) => column[index] / 1e6 || NaN;
  return columns.run.map((run, index) => ({
    index,
    run: runs[run],
    median: time(columns.median_us, index),
    low: time(columns.low_us, index),
    high: time(columns.high_us, index),
    fitted: time(columns.fitted_us, index),
    used: columns.error_used[index],
    status: failures[index] ?? "passed",
  }));
}

const allSeries = stored.series.map(({ facts, ...columns }) => {
  const ratioOf = (it) => columns.fitted_us[it.to] / columns.fitted_us[it.from];
  const movements = facts.movements.map((it) => ({ ...it, ratio: ratioOf(it) }));
  const status = facts.failures[columns.run.length - 1] ?? "passed";
  const kinds = movements.map((it) => it.kind).join(" ");
  const words = `${facts.id} ${kinds} ${status}`.toLowerCase();
  return { ...facts, columns, movements, status, words };
});

// What fails now comes first, then what moved, with the largest slowdown at the top.
function urgency({ status, movements }) {
  if (status !== "passed") return Number.MAX_VALUE;
  return movements.length > 0 ? largest(movements.map((it) => it.ratio)) : 0;
}
allSeries.sort((a, b) => urgency(b) - urgency(a));
