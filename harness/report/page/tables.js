// Tables that sort. A column is {name, show(row), key(row), words}; `words` aligns it left.

const collator = new Intl.Collator("en", { numeric: true });
const orders = new Map();  // by the table's name, so that an order outlasts a change of filter

// Rows without a value come last either way.
function sortedRows(rows, column, direction) {
  const keyed = rows.map((row) => [column.key(row), row]);
  const has = ([key]) => typeof key === "string" || known(key);
  const order = column.words ? collator.compare : (a, b) => a - b;
  return keyed.filter(has).sort(([a], [b]) => direction * order(a, b))
    .concat(keyed.filter((it) => !has(it))).map(([, row]) => row);
}

function table(name, allColumns, rows, first) {
  if (rows.length === 0) return null;
  const columns = allColumns.filter(({ key }) => rows.some((row) => key(row) || key(row) === 0));
  const node = html("div", { class: "card", "data-table": name });
  const align = (column) => (column.words ? "words" : undefined);

  const heading = (column, { by, direction }) => {
    const click = () => {
      orders.set(name, { by: column.name, direction: by === column.name ? -direction : 1 });
      render();
      node.querySelector("[aria-sort] button").focus({ preventScroll: true });
    };
    const sort = by !== column.name ? undefined : direction > 0 ? "ascending" : "descending";
    return html("th", { class: align(column), "aria-sort": sort },
      html("button", { click }, column.name));
  };

  function render() {
    const order = orders.get(name) ?? {};
    const column = columns.find((it) => it.name === order.by);
    const body = html("tbody");
    const more = showSome(body, column ? sortedRows(rows, column, order.direction) : rows, first,
      (row) => html("tr", {}, columns.map((it) => html("td", { class: align(it) }, it.show(row)))));
    const head = html("thead", {}, html("tr", {}, columns.map((it) => heading(it, order))));
    node.replaceChildren(div("scroll", html("table", {}, head, body)), more || "");
  }
  render();
  return node;
}

const figureColumn = (name, key, format) => ({ name, key, show: (row) => format(key(row)) });
const wordColumn = (name, key, show) => ({ name, key, show: (row) => show(key(row)), words: true });
const idColumn = wordColumn("Case", (row) => row.id, caseLink);

const caseTable = (shown) => table("cases", [
  idColumn,
  wordColumn("Status", (it) => it.status, badge),
  {
    name: "Error used",
    key: (it) => it.accuracy?.bound_used,
    show: (it) => errorUsed(it.accuracy),
  },
  figureColumn("Time", (it) => it.timing?.median_s, seconds),
  {
    name: "Samples",
    key: ({ timing }) => (timing ? (timing.ci95_s[1] - timing.ci95_s[0]) / timing.median_s : NaN),
    show: sparkline,
  },
  figureColumn("Bandwidth", (it) => it.throughput?.bytes_per_s || NaN, bandwidth),
  {
    name: "Of limit",
    key: (it) => (hasShareOfLimit(it.throughput) ? it.throughput.fraction_of_limit : NaN),
    show: (it) => shareOfLimit(it.throughput),
  },
  { name: "Speed-up", key: (it) => it.speedUp, show: speedUpOf },
  figureColumn("Change", (it) => it.change?.ratio, change),
], shown, 30);

const requirementTable = (shown) => table("requirements", [
  idColumn,
  wordColumn("Status", (need) => need.status, badge),
  wordColumn("Requirement", requirementName, String),
  {
    name: "Measured",
    key: (need) => need.measured,
    show: (need) => requirementAmount(need, need.measured),
  },
  wordColumn("Reason", (need) => need.reason, String),
], shown.flatMap((it) => requirementsOf.get(it.id) ?? []), 8);
