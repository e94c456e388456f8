// What is above the views: the verdict, the chosen cases, and the totals of each device.

/** @type {Record<string, string>} */
const REACTIONS = {
  accepted: "the call succeeds",
  fatal: "it kills the adapter's process",
  hanging: "it never returns",
  "related code": "of a similar condition",
};

/** @type {(parts: Record<string, string>, tone: string, count: number, label: string) => HTMLElement} */
const totalLink = (parts, tone, count, label) =>
  link(href({ view: "cases", ...parts }), `total ${tone}`, make("b", "", String(count)), ` ${label}`);

/**
 * Says what `unchecked` means, and what the target does with those calls.
 * @type {(rows: Row[], device: Record<string, string>) => HTMLElement[]}
 */
function explainUnchecked(rows, device) {
  const own = rows.filter((row) => row.status === "unchecked");
  const kinds = own.flatMap((row) => row.kind ?? []);
  const shares = distinct(kinds)
    .map(({ label, tone }) => ({ label, tone, count: kinds.filter((it) => it.label === label).length }))
    .sort((a, b) => b.count - a.count)
    .flatMap(({ label, tone, count }, index) => [
      index ? ", " : " Here: ",
      totalLink({ status: label, ...device }, tone, count, label),
      ` (${REACTIONS[label]})`,
    ]);
  const meaning = " is a call that breaks a rule of the spec, and is not refused with that rule's code. ";
  const effect = page.strict
    ? "That fails this strict run."
    : "UR leaves that check to the validation layer, so it fails only with --strict.";
  return own.length
    ? [make("p", "hint meaning", make("b", "", "unchecked"), meaning, effect, ...shares, shares.length ? "." : "")]
    : [];
}

/** @type {(device: Device, index: number) => HTMLElement} */
function deviceCard({ facts: own }, index) {
  const rows = page.cases.filter((row) => row.target === index);
  /** @type {Record<string, string>} */
  const device = page.targets.length > 1 ? { device: String(index) } : {};
  /** @type {[string, number][]} */
  const counts = STATUSES.map((status) => [status, rows.filter((row) => row.status === status).length]);
  const totals = counts.map(([status, count]) => totalLink({ status, ...device }, count ? status : "", count, status));
  const blocked = rows.filter((row) => row.kind?.label === "blocked").length;
  if (blocked) totals.push(totalLink({ status: "blocked", ...device }, "fail", blocked, "of them blocked"));
  return make(
    "section",
    "card",
    make("div", "title", make("h2", "", deviceName(index)), make("dl", "facts", ...facts(own))),
    bar(counts),
    make("div", "legend", ...totals),
    ...explainUnchecked(rows, device),
  );
}

/** @type {(list: [title: string, filters: string[]]) => HTMLElement} */
function filterList([title, filters]) {
  if (filters.length > 4) {
    return make(
      "details",
      "fold",
      make("summary", "", `${title} ${filters.length} filters`),
      make("pre", "", filters.join("\n")),
    );
  }
  return make("span", "", title, ...filters.flatMap((filter) => [" ", make("code", "", filter)]));
}

function showHeader() {
  document.title = `${page.title}: ${page.conclusion}`;
  byId("title").append(page.title);
  const fails = page.departures.length > 0 || page.findings.some((finding) => finding.fails);
  byId("conclusion").className = page.good ? "pass" : fails ? "fail" : "unchecked";
  byId("choice").append(
    make("b", "", page.choice.summary),
    page.choice.lists.length ? "," : "",
    ...page.choice.lists.flatMap((list) => [" ", filterList(list)]),
  );
  byId("facts").append(...facts(page.facts));
  byId("targets").append(...page.targets.map(deviceCard));
  for (const [id, texts] of Object.entries({ obstacles: page.obstacles, notes: page.notes })) {
    byId(id).append(...texts.map((text) => make("pre", "", text)));
    byId(id).hidden = !texts.length;
  }
}
