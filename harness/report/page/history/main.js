// Puts the page together, and again whenever the filter changes.

const byId = (id) => document.getElementById(id);

const movementLines = (series, points) => series.movements.map((it) => {
  const subject = it.kind === "step" && points[it.to].run.subject;
  return html("p", { class: `movement ${movementTone(it)}` }, it.text,
              subject && html("span", { class: "soft" }, ` “${subject}”`));
});

function runTable(points) {
  const row = (tag, texts) =>
    html("tr", {}, texts.map((text, i) => html(tag, { class: i < 4 ? "words" : undefined }, text)));
  const body = html("tbody");
  const more = showSome(body, [...points].reverse(), 50, ({ run, median, used, status }) =>
    row("td", [`${run.revision} ${run.subject}`, run.started, run.host, run.name,
               status === "passed" ? seconds(median) : badge(status), percent(used)]));
  const head = row("th", ["revision", "started", "host", "run", "time", "error used"]);
  return [div("scroll", html("table", {}, html("thead", {}, head), body)), more];
}

// The charts call this when a dot is clicked.
function openCase(series) {
  const dialog = document.querySelector("dialog");
  const close = html("button", { class: "control", click: () => dialog.close() }, "Close");
  dialog.replaceChildren(html("div", {}, div("title", html("h3", { class: "id" }, series.id), close),
                              note(series.device), runTable(pointsOf(series))));
  dialog.showModal();
}

function seriesCard(series) {
  const points = pointsOf(series);
  const titled = (title, body) => html("div", {}, note(title), body);
  const name = html("button", { class: "id", click: () => openCase(series) }, series.id);
  return div("card series",
    div("title", name, series.status !== "passed" && badge(series.status)),
    note(`${series.device} · ${count(points.length)} ${points.length === 1 ? "run" : "runs"}`),
    movementLines(series, points),
    grid(titled("Time", timeChart(series, points)),
         titled("Share of the tolerance", errorChart(series, points))));
}

function renderSeries() {
  const wanted = byId("filter").value.toLowerCase().split(/[\s*]+/);
  const device = byId("device").value;
  const shown = allSeries.filter((it) =>
    (!device || it.device === device) && wanted.every((word) => it.words.includes(word)));
  document.querySelector("main").replaceChildren(
    someOf("stack", shown, 20, seriesCard) || note("No case matches the filter."));
  drawCharts();
}

let typing;
filled(byId("filter"), {
  input() {
    clearTimeout(typing);
    typing = setTimeout(renderSeries, 120);
  },
}, []);
filled(byId("device"), { change: renderSeries }, [
  html("option", { value: "" }, "All devices"),
  [...new Set(allSeries.map((it) => it.device))].map((it) => html("option", { value: it }, it)),
]);
byId("facts").textContent = stored.facts.counts;
filled(byId("overview"), {}, [someOf("stack", stored.facts.passed_over, 3,
  (message) => div("card warning", `Passed over ${message}`))]);
addEventListener("resize", drawCharts);
renderSeries();
