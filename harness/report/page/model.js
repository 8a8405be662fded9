// The run, with what the charts derive from each case.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const results = embedded("results");
const digest = embedded("digest");
const { cases, comparison, environment } = results;

const changes = comparison?.cases ?? [];
const changeOf = new Map(changes.map((it) => [it.id, it]));
const caseOf = new Map(cases.map((it) => [it.id, it]));
const requirementsOf = groupBy(results.requirements, (it) => it.id);

for (const it of changes) {
  it.ratio = it.after_s / it.before_s;
  it.words = `${spoken(it.verdict)}${it.less_accurate ? " less accurate" : ""}`;
}

cases.forEach((it, index) => {
  it.change = changeOf.get(it.id);
  it.speedUpOver = cases[digest.baselines[index]];
  it.speedUp = it.speedUpOver?.timing.median_s / it.timing?.median_s;
  it.bytes = it.throughput?.bytes_per_s * it.timing?.median_s;
  it.words = `${it.id} ${it.status} ${it.backend} ${it.change?.words ?? ""}`.toLowerCase();
});

// A variant has one colour all over the page. Baselines are grey.
const variantColours = new Map();
const byVariant = [...groupBy(cases.filter((it) => it.status !== "skipped"), (it) => it.variant)];
for (const [variant, ofVariant] of byVariant.sort((a, b) => b[1].length - a[1].length)) {
  if (ofVariant.some((result) => result.baseline)) continue;
  variantColours.set(variant, seriesColour(variantColours.size));
}
const colourOf = (it) => variantColours.get(it.variant) ?? "neutral";
const variantLegend = (shown) => legend(new Map(shown.map((it) => [it.variant, colourOf(it)])));

// Undefined where the device's limits were not measured.
const limitsOf = (backend) => environment.devices.find((it) => it.backend === backend)?.limits;
