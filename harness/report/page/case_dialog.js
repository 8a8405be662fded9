// All that is known of one case.

const dialog = document.querySelector("dialog");
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

// A vanished case has only its name.
function caseLink(id) {
  const it = caseOf.get(id);
  return it ? html("button", { class: "id", click: () => openCase(it) }, id)
            : html("span", { class: "id" }, id);
}

const speedUpOf = (it) => (known(it.speedUp) ? `${times(it.speedUp)} ${it.speedUpOver.variant}` : "");

function explanation(message, details, again, wrongElements) {
  return [
    html("p", {}, message),
    details.length > 0 && html("pre", {}, details.join("\n")),
    wrongElements && (wrongElements.map ? errorMap : wrongElementsChart)(wrongElements),
    again && html("pre", { class: "command", title: "Runs this case again" }, again),
  ];
}

function timingCard({ timing, throughput, change: moved }) {
  return card("Timing", "", definitions([
    ["method", timing.method],
    ["95% interval", timing.ci95_s.map(secondsTo(4)).join(" to ")],
    ["samples", `${timing.samples_s.length}, stopped by ${spoken(timing.stopped_by)}`],
    ["launches a sample", timing.sample_launches],
    ["warm-up samples left out", timing.warm_up_samples || ""],
    ["settled", timing.settled === false ? "no" : ""],
    ["launch call on the CPU",
     seconds(timing.host_s) + (timing.launch_bound ? ", longer than its work" : "")],
    ["set-up", seconds(timing.setup_s)],
    ["warm", seconds(timing.warm_s)],
    ["from a graph", seconds(timing.graph_s)],
    ["items", inUnits("/s")(throughput?.items_per_s || NaN)],
    ["launch delays", timing.held ? "kept out" : "included"],
    ["throttled, dropped", timing.throttled_dropped || ""],
    ["throttled, kept", timing.throttled_kept || ""],
    ["baseline", seconds(moved?.before_s)],
    ["change, 95% interval", moved?.ratio_ci95?.map(change).join(" to ")],
  ]));
}

const declaredArithmetic = (arithmetic) => Object.entries(arithmetic ?? {})
  .filter(([, value]) => value && value !== "none")
  .map(([name, value]) => (value === true ? spoken(name) : `${value} ${spoken(name)}`)).join(", ");

function accuracyCard({ accuracy, arithmetic, change: moved }) {
  return card("Accuracy", "", definitions([
    ["tolerance", accuracy.allowance],
    ["declared arithmetic", declaredArithmetic(arithmetic)],
    ["elements checked", `${count(accuracy.checked)} of ${count(accuracy.total)}`],
    ["largest error", figure(accuracy.max_abs_error)],
    ["largest relative error", figure(accuracy.max_rel_error)],
    ["largest in ULPs", figure(accuracy.max_ulp)],
    ["of the statistical bound", percent(accuracy.statistical_used)],
    ["RMS over its prediction", figure(accuracy.rms_ratio)],
    ["depth", accuracy.depth],
    ["used in the baseline", percent(moved?.bound_used_before)],
  ]));
}

function checksCard(it) {
  const notRun = Object.entries({ ...it.input_sets_not_run, ...it.defences_not_run });
  return listCard("Checks", [
    ["input sets", it.input_sets.join(", ")],
    ["defences", it.defences.map(spoken).join(", ")],
    ...notRun.map(([name, reason]) => [`${spoken(name)}, not run`, reason]),
    ...(it.expected_from ? [["expected values", `from ${it.expected_from}, not a reference`]] : []),
    ...it.notes.map((note) => ["note", note]),
  ].filter(([, text]) => text));
}

function listCard(title, entries) {
  return entries.length > 0 && card(title, "", definitions(entries));
}

function openCase(it) {
  const { timing, accuracy, throughput } = it;
  const close = html("button", { class: "control", click: () => dialog.close() }, "Close");
  dialog.replaceChildren(div("stack",
    div("title", html("h3", {}, it.id, " ", badge(it.status), " ", changeBadges(it.change)), close),
    it.reason && div("card", explanation(it.reason, it.details, it.again, it.wrong_elements)),
    div("tiles",
      tile(seconds(timing?.median_s), "median"),
      tile(limitingRate(throughput), "rate"),
      tile(shareOfLimit(throughput), `of the ${throughput?.limited_by} limit`),
      tile(times(it.speedUp), `over ${it.speedUpOver?.variant}`),
      tile(errorUsed(accuracy), "error used")),
    grid(
      timing && samplesCard(it),
      accuracy && ulpCard(accuracy.ulp_histogram, "Elements of one launch, by their error."),
      stagesOf(it).length > 0 && card("Stages", "", stageBar(it),
        stagesOf(it).length > mostNamedStages &&
          definitions(stagesOf(it).map(([n, t]) => [n, seconds(t)]))),
      timing && timingCard(it),
      accuracy && accuracyCard(it),
      checksCard(it),
      listCard("Settings", [it.params, it.knobs, it.inputs].flatMap(Object.entries)),
      listCard("Metrics", Object.entries(it.metrics).map(([name, v]) => [name, v ?? "not finite"])),
      listCard("Requirements", (requirementsOf.get(it.id) ?? []).map((need) =>
        [requirementName(need),
         `${spoken(need.status)} ${requirementAmount(need, need.measured)}`])),
      listCard("Memory", Object.entries(it.memory ?? {}).map(([name, size]) =>
        [name.replace("_bytes", ""), bytes(size)])))));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  drawCharts();
}
