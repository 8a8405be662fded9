// How near the cases come to the device's measured limits.

const dotOf = (it, x, y) => ({
  x, y, it, colour: colourOf(it),
  tip: () => [seconds(it.timing?.median_s), limitingRate(it.throughput), speedUpOf(it),
              it.accuracy && `error used: ${errorUsed(it.accuracy)}`].filter(Boolean).join(" · "),
});

const movesBytes = (it) => positive(it.bytes) && limitsOf(it.backend);

// The peaks of the tensor cores that these cases declare, as [name, operations a second].
function tensorRoofs(counted, limits) {
  const declared = new Set(counted.map((it) => it.arithmetic?.tensor_cores));
  return [
    ["TF32", limits.tensor_tf32_flops_per_s, ["tf32"]],
    ["16-bit", limits.tensor_f16_flops_per_s, ["f16", "bf16"]],
    ["fp8", limits.tensor_fp8_flops_per_s, ["e4m3", "e5m2"]],
  ].filter(([, peak, formats]) => positive(peak) && formats.some((each) => declared.has(each)));
}

function rooflineCard(shown, backend) {
  const counted = shown.filter((it) => positive(it.throughput.flops_per_s));
  const { copy_bytes_per_s: copy, f32_flops_per_s: f32, f64_flops_per_s: f64 } = limitsOf(backend);
  const roofs = tensorRoofs(counted, limitsOf(backend));
  const highest = Math.max(f32, ...roofs.map(([, peak]) => peak));
  const dots = counted.map((it) => {
    const { flops_per_s: rate, bytes_per_s: moved } = it.throughput;
    return dotOf(it, rate / moved, rate);
  });
  const layout = {
    title: "Roofline",
    height: 300,
    left: 88,
    x: {
      values: [0.1, (8 * highest) / copy, ...dots.map(({ x }) => x)],
      log: true, format: figure, label: "operations per byte",
    },
    y: { values: [0.1 * copy, 1.6 * highest, ...dots.map(({ y }) => y)], log: true, format: flops },
  };
  const about = counted.length === 0 ? "None of these cases counts its arithmetic." :
    `Cases that count arithmetic: ${count(counted.length)}.` +
    (counted.some((it) => it.throughput.nominal) ? " A nominal count can pass the roof." : "");
  return card(`Roofline on ${backend}`, about, chart(layout, (plot) => {
    const start = Math.max(plot.x.low, plot.y.low / copy);
    plot.line([[start, start * copy], [f32 / copy, f32], [plot.x.high, f32]], "limit");
    plot.line([[f64 / copy, f64], [plot.x.high, f64]], "limit dashed");
    for (const [, peak] of roofs)
      plot.line([[f32 / copy, f32], [peak / copy, peak], [plot.x.high, peak]], "limit");
    plot.dots(dots);
    const [left, top] = [plot.x(plot.x.low) + 6, plot.y(plot.y.high) + 12];
    [...roofs.map(([name, peak]) => `tensor cores, ${name} ${flops(peak)}`).reverse(),
     `float32 ${flops(f32)}`, `float64 ${flops(f64)} (dashed)`, `copy ${bandwidth(copy)}`]
      .forEach((label, row) => plot.text(left, top + 14 * row, label, "start", "limit-label"));
  }), variantLegend(counted));
}

// `paint` may draw beneath the dots.
function bandwidthChart(shown, height, paint) {
  const copy = limitsOf(shown[0].backend).copy_bytes_per_s;
  const dots = shown.map((it) => dotOf(it, it.bytes, it.throughput.bytes_per_s));
  const rates = dots.map(({ y }) => y);
  const headroom = (copy / Math.min(smallest(rates), copy / 3)) ** (16 / height);
  const layout = {
    title: "Throughput against size",
    height,
    x: { values: dots.map(({ x }) => x), log: true, format: bytes, label: "minimum traffic" },
    y: { values: [copy * headroom, ...rates], log: true, format: bandwidth },
  };
  return [chart(layout, (plot) => {
    paint?.(plot);
    plot.dots(dots);
    plot.level(copy, `copy ${bandwidth(copy)}`);
  }), variantLegend(shown)];
}

function limitsSection(shown) {
  return grid([...groupBy(shown.filter(movesBytes), (it) => it.backend)].map(([backend, timed]) => [
    rooflineCard(timed, backend),
    card(`Bandwidth on ${backend}`,
      `Cases that count bytes: ${count(timed.length)}. Click a dot to open one.`,
      bandwidthChart(timed, 300)),
  ]));
}

// The written parameters that choose a kind of problem, such as a type, and not its size.
const kindOf = (it) => it.problem_label.split(",")
  .filter((setting) => setting && !/=[-+\d.ex]+$/.test(setting)).join(", ");

function sizeCard(group) {
  const { op, backend } = group[0];
  return card(op, [backend, kindOf(group[0])].filter(Boolean).join(", "),
    bandwidthChart(group, 200, (plot) => {
      const lines = groupBy(group, (it) => `${it.variant} ${it.knob_label}`);
      for (const line of [...lines.values()].filter((it) => it.length > 1)) {
        const points = line.map((it) => [it.bytes, it.throughput.bytes_per_s]);
        plot.line(points.sort(([a], [b]) => a - b), "trace", colourOf(line[0]));
      }
    }));
}

// The longest sweeps come first.
function sizesSection(shown) {
  const groups = groupBy(shown.filter(movesBytes), (it) => `${it.op} ${it.backend} ${kindOf(it)}`);
  const sweeps = [...groups.values()]
    .map((group) => [new Set(group.map((it) => it.bytes.toPrecision(6))).size, group])
    .sort(([a], [b]) => b - a);
  return someOf("grid small", sweeps.map(([, group]) => group), 6, sizeCard);
}
