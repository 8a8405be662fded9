// Before and after.

const changeBadges = (it) =>
  it && [badge(it.verdict), it.less_accurate && [" ", badge("less accurate")]];

const gravity = ["newly_failing", "slower", "other_method", "vanished", "too_noisy",
                 "still_failing", "faster", "fixed", "new", "same", "untimed"];

function changeChart(timed) {
  const { threshold, floor_s: floor } = comparison;
  const colourOfVerdict = (it) => (it.verdict === "same" ? "neutral" : toneOf(it.verdict));
  const dots = timed.map((it) => ({
    x: it.before_s, y: it.ratio, colour: colourOfVerdict(it), it: caseOf.get(it.id),
    tip: () => `${seconds(it.before_s)} → ${seconds(it.after_s)}: ${change(it.ratio)}`,
  })).reverse();
  const reach = 1.01 + 2 * threshold;
  const layout = {
    title: "Change in time",
    x: { values: dots.map(({ x }) => x), log: true, format: seconds, label: "time before" },
    y: { values: [1 / reach, reach, ...dots.map(({ y }) => y)], log: true, format: change },
  };
  return card("Change in time", "Higher is slower. Within the band, a time counts as the same.",
    chart(layout, (plot) => {
      const edge = (sign) => Array.from({ length: 81 }, (_, i) => {
        const time = plot.x.low * (plot.x.high / plot.x.low) ** (i / 80);
        const ratio = 1 + sign * Math.max(threshold, floor / time);
        return [time, Math.max(plot.y.low, Math.min(plot.y.high, ratio))];
      });
      plot.line([...edge(1), ...edge(-1).reverse()], "band", "neutral");
      plot.dots(dots);
    }),
    legend(new Map(timed.map((it) => [spoken(it.verdict), colourOfVerdict(it)]))));
}

function changesSection(shown, matches) {
  if (!comparison) return null;
  const lost = changes.filter((it) =>
    !caseOf.has(it.id) && matches(`${it.id} ${it.words}`.toLowerCase(), it.id));
  const rank = (it) => Math.min(gravity.indexOf(it.verdict), it.less_accurate ? 3.5 : Infinity);
  const size = (it) => Math.abs(Math.log(it.ratio)) || 0;
  const ranked = shown.map((it) => it.change).filter(Boolean).concat(lost)
    .sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
  const timed = ranked.filter((it) => positive(it.ratio));
  const { commit, dirty, started, gpu } = comparison.baseline;
  return div("stack",
    note(`Against commit ${commit.slice(0, 10)}${dirty ? " with changes" : ""} of ${started}` +
         `${gpu ? ` on ${gpu}` : ""}: ${digest.changes}.`),
    timed.length > 0 && changeChart(timed),
    table("changes", [
      idColumn,
      { name: "Verdict", key: (it) => it.words, show: changeBadges, words: true },
      figureColumn("Before", (it) => it.before_s, seconds),
      figureColumn("After", (it) => it.after_s, seconds),
      figureColumn("Change", (it) => it.ratio, change),
      figureColumn("Error before", (it) => it.bound_used_before, percent),
      figureColumn("Error after", (it) => it.bound_used_after, percent),
    ], ranked, 10));
}
