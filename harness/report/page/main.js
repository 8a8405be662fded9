// Puts the page together, and again whenever the filter changes.

// Each takes the cases that the filter lets through, and gives nothing if it has nothing to show.
const sections = [
  ["changes", "Before and after", "Changes", changesSection],
  ["limits", "Against the measured limits", "Limits", limitsSection],
  ["sizes", "Throughput against size", "Sizes", sizesSection],
  ["rankings", "Speed-up and accuracy", "Speed-up and accuracy", rankingsSection],
  ["stages", "Stages", "Stages", stagesSection],
  ["cases", "Cases", "Cases", (shown) => caseTable(shown) ?? note("No case matches the filter.")],
  ["requirements", "Requirements", "Requirements", requirementTable],
  ["machine", "Machine and build", "Machine", machineSection],
];

const byId = (id) => document.getElementById(id);

function renderSections() {
  const wanted = byId("filter").value.toLowerCase().split(/[\s*]+/);
  const operation = byId("operation").value;
  const matches = (words, id) =>
    (!operation || id.startsWith(`${operation}/`)) && wanted.every((word) => words.includes(word));
  const shown = cases.filter((it) => matches(it.words, it.id));

  const [main, links] = [document.querySelector("main"), byId("links")];
  main.replaceChildren();
  links.replaceChildren();
  for (const [id, title, short, build] of sections) {
    const body = build(shown, matches);
    if (!body) continue;
    const part = id === "cases" ? ` (${count(shown.length)} of ${count(cases.length)})` : "";
    main.append(html("section", { id }, html("h2", {}, title, part), body));
    links.append(html("a", { href: `#${id}` }, short));
  }
  drawCharts();
}

let typing;
filled(byId("filter"), {
  input() {
    clearTimeout(typing);
    typing = setTimeout(renderSections, 120);
  },
}, []);
filled(byId("operation"), { change: renderSections }, [
  html("option", { value: "" }, "All operations"),
  [...new Set(cases.map((it) => it.op))].map((op) => html("option", { value: op }, op)),
]);
byId("facts").textContent = digest.facts.join(" · ");
filled(byId("overview"), {}, overview());
addEventListener("resize", drawCharts);
renderSections();
