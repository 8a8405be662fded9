// Where the time goes in the cases that name several stages, the longest first.

function stagesSection(shown) {
  const staged = shown.filter((it) => stagesOf(it).length > 1)
    .sort((a, b) => b.timing.median_s - a.timing.median_s);
  return someOf("grid", staged, 6, (it) =>
    div("card", div("title", caseLink(it.id), html("b", { class: "time" }, seconds(it.timing.median_s))),
      stageBar(it)));
}
