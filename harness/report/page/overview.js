// The top of the page: the counts, the warnings and the failures. No filter hides them.

function countTiles() {
  const { passed, failed, inconclusive, skipped } = results.summary;
  const { requirements_met: met, requirements_missed: missed } = results.summary;
  const slower = changes.filter((it) => it.verdict === "slower").length;
  const faster = changes.filter((it) => it.verdict === "faster").length;
  const used = cases.filter((it) => it.status === "passed").map((it) => it.accuracy?.bound_used);
  return div("tiles",
    tile(count(passed), "passed", passed > 0 ? "good" : undefined),
    tile(count(failed), "failed", failed > 0 ? "bad" : undefined),
    inconclusive > 0 && tile(count(inconclusive), "inconclusive", "bad"),
    tile(count(skipped), "skipped"),
    met + missed > 0 &&
      tile(`${met}/${met + missed}`, "requirements met", missed > 0 ? "bad" : undefined),
    comparison && tile(count(slower), "slower", slower > 0 ? "bad" : undefined),
    comparison && tile(count(faster), "faster", faster > 0 ? "good" : undefined),
    tile(percent(largest(used.filter(known))), "worst error used"));
}

function failureCard({ id, kind, message, details, again }) {
  return div("card failure", badge(kind), " ", caseLink(id),
    explanation(message, details, again, caseOf.get(id)?.wrong_elements));
}

function overview() {
  return [
    countTiles(),
    digest.warnings.map((text) => div("card warning", html("b", {}, "Warning: "), text)),
    digest.failures.length > 0 && html("section", { id: "failures" },
      html("h2", {}, `Failures (${count(digest.failures.length)})`),
      someOf("stack", digest.failures, 5, failureCard)),
  ];
}
