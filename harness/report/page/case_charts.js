// What can be drawn of one case.

function samplesCard(it) {
  const { samples_s: samples, median_s: median, ci95_s: interval } = it.timing;
  const before = it.change?.before_samples_s ?? [];
  const dotsOf = (values, colour) => values.map((y, i) => ({ x: i + 1, y, colour }));
  const last = Math.max(samples.length, before.length);
  const layout = {
    title: "Samples",
    height: 220,
    x: { values: [0, last], format: (n) => (Number.isInteger(n) ? count(n) : ""), label: "sample" },
    y: { values: [...samples, ...before, median], format: secondsTo(6) },
  };
  const colour = before.length > 0 ? "series-0" : colourOf(it);
  return card("Samples", "In the order taken, with the median and its 95% interval.",
    chart(layout, (plot) => {
      plot.box([plot.x.low, interval[0]], [plot.x.high, interval[1]], "band", colour);
      plot.dots([...dotsOf(before, "series-1"), ...dotsOf(samples, colour)], 4.5);
      plot.level(median, secondsTo(4)(median), "limit dashed");
    }),
    before.length > 0 && legend([["baseline", "series-1"], ["this run", colour]]));
}

function sparkline(it) {
  if (!it.timing) return "";
  const { samples_s: samples, median_s: median } = it.timing;
  // The height spans 5% either side of the median in every row, so that rows compare.
  const pixels = samples.map((sample, i) =>
    [(72 * i) / samples.length, 9 - Math.max(-8, Math.min(8, 160 * (sample / median - 1) || 0))]);
  return svg("svg", { class: "spark", width: 72, height: 18, style: tinted(colourOf(it)) },
    svg("path", { class: "trace", d: pathThrough(pixels) }));
}

const ulpLimit = (bin) =>
  bin === 0 ? "½" : bin === 33 ? "more" : bin <= 11 ? String(2 ** (bin - 1)) : `2^${bin - 1}`;

// `histogram` is as in results.json.
function ulpCard(histogram, about) {
  const last = histogram.findLastIndex(positive);
  if (last < 0) return null;
  const bins = Array.from({ length: Math.max(last + 1, 6) }, (_, bin) => bin);
  const layout = (width) => ({
    title: "Errors in ULPs",
    height: 220,
    x: {
      values: [-0.5, bins.length - 0.5],
      ticks: bins.filter((bin) => bin % Math.ceil((50 * bins.length) / width) === 0),
      format: ulpLimit,
      label: "error of at most this many ULPs",
    },
    y: {
      values: [1, 10, largest(histogram)],
      log: true,
      format: (n) => (n < 1 ? "" : inUnits("")(n)),
    },
  });
  return card("Errors in ULPs", about, chart(layout, (plot) => {
    for (const bin of bins.filter((it) => histogram[it] > 0)) {
      plot.box([bin - 0.42, plot.y.low], [bin + 0.42, histogram[bin]], "area", "series-0",
        `${count(histogram[bin])} elements`);
    }
  }));
}

// The flattened buffer from left to right.
function wrongElementsChart({ buffer, shape, part_elements: part, counts }) {
  const length = shape.reduce((a, b) => a * b, 1);
  const whole = (n) => (Number.isInteger(n) ? count(n) : "");
  const layout = {
    title: "Where the wrong elements lie",
    height: 104,
    left: 56,
    x: {
      values: [0, length],
      margin: length / 200,
      format: length > 1e5 ? inUnits("") : whole,
      label: `${count(sum(counts))} wrong in ${buffer} [${shape.join(" × ")}], by index`,
    },
    y: { values: [0, largest(counts)], ticks: [0, largest(counts)], format: inUnits("") },
  };
  return chart(layout, (plot) => {
    plot.box([0, 0], [length, largest(counts)], "band", "neutral");
    const thinnest = (2 * length) / (plot.x(length) - plot.x(0));
    counts.forEach((wrong, i) => {
      const [first, end] = [i * part, Math.min((i + 1) * part, length)];
      if (wrong === 0) return;
      const top = Math.max(wrong, largest(counts) / 20);
      plot.box([first, 0], [Math.max(end, first + thinnest), top], "area", "bad",
        `${count(wrong)} wrong from ${count(first)} to ${count(end - 1)}`);
    });
  });
}

// The buffer as a matrix, with its first row at the top. A darker tile has a larger error.
function errorMap({ buffer, shape, map }) {
  const columns = shape.at(-1);
  const rows = shape.slice(0, -1).reduce((a, b) => a * b, 1);
  const across = Math.ceil(columns / map.tile_columns);
  const tiles = map.counts.map((wrong, i) => {
    const [top, left] = [Math.floor(i / across) * map.tile_rows, (i % across) * map.tile_columns];
    const bottom = Math.min(top + map.tile_rows, rows);
    const right = Math.min(left + map.tile_columns, columns);
    // A NaN, an unwritten element or an error in an exact value has no ratio to its tolerance.
    const used = (map.bound_used[i] ?? Infinity) < 1e300 ? map.bound_used[i] : Infinity;
    return { wrong, used, top, left, bottom, right };
  });
  const span = (name, first, end) =>
    end - first === 1 ? `${name} ${count(first)}` : `${name}s ${count(first)} to ${count(end - 1)}`;
  const describe = ({ wrong, used, top, left, bottom, right }) =>
    `${span("row", top, bottom)}, ${span("column", left, right)}: ${count(wrong)} wrong` +
    (known(used) ? `, by up to ${figure(used)} times the tolerance` : "");
  const most = largest([2, ...tiles.map(({ used }) => used).filter(known)]);
  const index = (n) => (Number.isInteger(n) ? count(Math.abs(n)) : "");
  const layout = {
    title: "Map of the error",
    height: Math.min(300, 64 + 14 * rows),
    left: 56,
    x: {
      values: [0, columns],
      margin: 0,
      format: columns > 1e5 ? inUnits("") : index,
      label: `${count(sum(map.counts))} wrong in ${buffer} [${shape.join(" × ")}], by row and column`,
    },
    y: { values: [-rows, 0], margin: 0, format: rows > 1e5 ? (n) => inUnits("")(Math.abs(n)) : index },
  };
  const worst = tiles[map.worst_tile];
  const drawn = chart(layout, (plot) => {
    const draw = ({ top, left, bottom, right }, name, colour, tip) =>
      plot.box([left, -top], [right, -bottom], name, colour, tip);
    draw({ top: 0, left: 0, bottom: rows, right: columns }, "band", "neutral");
    for (const tile of tiles.filter(({ wrong }) => wrong > 0)) {
      draw(tile, "area", "bad", describe(tile));
      const darkness = Math.min(1, Math.log(Math.max(tile.used, 1)) / Math.log(most));
      plot.node.lastChild.setAttribute("opacity", (0.3 + 0.7 * darkness).toFixed(2));
    }
    if (!worst) return;
    const { top, left, bottom, right } = worst;
    plot.line([[left, -top], [right, -top], [right, -bottom], [left, -bottom], [left, -top]],
      "limit worst-tile");
  });
  return div("error-map", drawn, worst && note(`The worst tile is outlined: ${describe(worst)}.`));
}

const stagesOf = (it) => Object.entries(it.timing?.stages ?? {});

const mostNamedStages = 7;

// In the order of the launch. The longest have a colour and a name.
function stageBar(it) {
  const stages = stagesOf(it).map(([name, time]) =>
    ({ time, label: `${name} ${seconds(time)}`, colour: "neutral" }));
  const named = [...stages].sort((a, b) => b.time - a.time);
  const others = named.splice(mostNamedStages);
  named.forEach((stage, rank) => (stage.colour = seriesColour(rank)));
  const timeOf = (some) => sum(some.map(({ time }) => time));
  if (others.length > 0) {
    named.push({ label: `${others.length} more ${seconds(timeOf(others))}`, colour: "neutral" });
  }
  const total = timeOf(stages);
  return [
    div("stages", stages.map(({ time, label, colour }) =>
      html("span", { style: `${tinted(colour)}; flex: ${(100 * time) / total}`, title: label }))),
    legend(named.map(({ label, colour }) => [label, colour])),
  ];
}
