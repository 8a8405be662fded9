// Charts in plain SVG, drawn at the width that the layout gives them.

const painters = new WeakMap();

// Draws those that are new or whose width has changed. Widths are all read first, in one layout.
function drawCharts() {
  const charts = [...document.querySelectorAll(".chart")].map((it) => [it, it.clientWidth]);
  for (const [node, width] of charts) {
    if (width === 0 || node.dataset.width === String(width)) continue;
    node.dataset.width = width;
    painters.get(node)(width);
  }
}

const pathThrough = (pixels) =>
  pixels.map(([x, y], i) => `${i > 0 ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

class Plot {
  // `left` is the room for the y axis's labels.
  constructor(width, { title, x, y, height = 260, left = 72 }) {
    const bottom = height - (x.label ? 36 : 20);
    this.x = makeScale(x, left, width - 14, 80);
    this.y = makeScale(y, bottom, 8, 40);
    this.node = svg("svg", { width, height, role: "img", "aria-label": title });
    this.marks = [];
    for (const tick of this.x.ticks) {
      const at = this.x(tick);
      this.add("line", { class: "gridline", x1: at, x2: at, y1: 8, y2: bottom });
      const isAtEdge = at > width - 26;
      this.text(isAtEdge ? width : at, bottom + 14, x.format(tick), isAtEdge ? "end" : "middle");
    }
    for (const tick of this.y.ticks) {
      const at = this.y(tick);
      this.add("line", { class: "gridline", x1: left, x2: width - 14, y1: at, y2: at });
      this.text(left - 6, at + 4, y.format(tick), "end");
    }
    if (x.label) this.text((left + width) / 2, height - 4, x.label, "middle");
  }

  add(tag, attributes, ...children) {
    this.node.append(svg(tag, attributes, children));
  }

  text(x, y, words, anchor, name) {
    this.add("text", { x, y, "text-anchor": anchor, class: name }, words);
  }

  // `points` are [x, y] in the axes' units, here and below.
  line(points, name, colour) {
    const pixels = points.map(([x, y]) => [this.x(x), this.y(y)]).filter((it) => it.every(known));
    this.add("path", { d: pathThrough(pixels), class: name, style: colour && tinted(colour) });
  }

  box([x1, y1], [x2, y2], name, colour, tip) {
    this.line([[x1, y1], [x2, y1], [x2, y2], [x1, y2]], name, colour);
    if (tip) this.node.lastChild.append(svg("title", {}, tip));
  }

  // A labelled level across the chart.
  level(y, label, name = "limit", from = this.x.low) {
    this.line([[from, y], [this.x.high, y]], name);
    this.text(this.x(this.x.high), this.y(y) - 5, label, "end", "limit-label");
  }

  // Each is {x, y, colour}, and may have a case `it` and a `tip`. One path serves a colour, and
  // dots that would cover each other are drawn once, so 10,000 cost little more than 100.
  dots(dots, size = 7) {
    for (const [colour, group] of groupBy(dots, (dot) => dot.colour)) {
      const taken = new Map();
      for (const dot of group) {
        const [x, y] = [this.x(dot.x), this.y(dot.y)];
        if (!known(x + y)) continue;
        taken.set(4096 * Math.round(x / 2) + Math.round(y / 2), { x, y, dot });
      }
      const marks = [...taken.values()];
      const d = marks.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join("");
      this.add("path", { d, class: "dots", "stroke-width": size, style: tinted(colour) });
      this.marks = this.marks.concat(marks.filter(({ dot }) => dot.it));
    }
  }

  markNear(event) {
    const frame = this.node.getBoundingClientRect();
    let [nearest, reach] = [null, 16];
    for (const mark of this.marks) {
      const distance =
        Math.hypot(mark.x + frame.left - event.clientX, mark.y + frame.top - event.clientY);
      if (distance <= reach) [nearest, reach] = [mark, distance];
    }
    return nearest;
  }
}

// Pointing at a case's dot names it, and a click opens it.
function makePointable(plot, tip, width) {
  filled(plot.node, {
    pointermove(event) {
      const mark = plot.markNear(event);
      tip.hidden = !mark;
      plot.node.style.cursor = mark ? "pointer" : "";
      if (!mark) return;
      tip.textContent = `${mark.dot.it.id}\n${mark.dot.tip()}`;
      const left = Math.min(mark.x - tip.offsetWidth / 2, width - tip.offsetWidth);
      Object.assign(tip.style, { left: `${Math.max(left, 0)}px`, top: `${mark.y - 10}px` });
    },
    pointerleave: () => (tip.hidden = true),
    click(event) {
      const mark = plot.markNear(event);
      if (mark) openCase(mark.dot.it);
    },
  }, []);
}

// `layout` is what Plot takes, or a function from the width to that.
function chart(layout, paint) {
  const node = div("chart");
  painters.set(node, (width) => {
    const plot = new Plot(width, typeof layout === "function" ? layout(width) : layout);
    paint(plot);
    const tip = html("div", { class: "tip", hidden: "" });
    makePointable(plot, tip, width);
    node.replaceChildren(plot.node, tip);
  });
  return node;
}
