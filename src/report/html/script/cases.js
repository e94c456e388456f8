// The views Cases and Rules.

/** @type {(row: Row) => Badge} */
const statusBadge = ({ status }) => ({ label: status, tone: status });

/** @type {(row: Row) => Badge[]} */
const otherBadges = (row) => [...(row.kind ? [row.kind] : []), ...row.tags.map(tagBadge)];

/** @type {(row: Row) => string[]} */
const caseWords = (row) => [
  row.id,
  row.status,
  ...otherBadges(row).map(({ label }) => label),
  row.note,
  ...row.fields.map(([, value]) => value),
  row.output ?? "",
];

/** @type {(row: Row) => Fields} */
const printed = ({ output }) => (output ? [["printed", make("pre", "output", output)]] : []);

/** @type {(row: Row) => Child[]} */
function caseSummary(row) {
  const cut = row.id.lastIndexOf("/") + 1;
  return [
    badge(statusBadge(row)),
    make("code", "", make("span", "", row.id.slice(0, cut)), row.id.slice(cut)),
    make("span", "cause", ...otherBadges(row).map(badge), row.note),
  ];
}

/** @type {(row: Row) => Fields} */
function caseFields(row) {
  const index = page.cases.indexOf(row);
  const finding = page.findings.find((it) => resultsOf(it).includes(index));
  /** @type {Fields} */
  const origin = finding
    ? [["finding", link(href({ view: "findings", open: findingKey(finding) }), "", findingTitle(finding))]]
    : [];
  return [...origin, ...row.fields, ["time", row.time], ...printed(row)];
}

/** @type {(rows: Row[]) => Node[]} */
function showCases(rows) {
  return page.targets.flatMap((_, index) => {
    const own = rows.filter((row) => row.target === index);
    const all = page.cases.filter((row) => row.target === index).length;
    if (!own.length) return [];
    return [
      heading(deviceName(index), `${own.length} of ${counted(all, "case")}`),
      ...entries("cases", own, caseKey, caseSummary, caseFields),
    ];
  });
}

/** @type {() => View} */
function casesView() {
  const kinds = badgeFilters("status", page.cases, (row) => (row.kind ? [row.kind] : []));
  /** @type {Filter<Row>[]} */
  const filters = [
    // Each kind follows the status that it is a kind of.
    ...STATUSES.flatMap((label) => [
      { label, tone: label, group: "status", test: (/** @type {Row} */ row) => row.status === label },
      ...kinds.filter((kind) => page.cases.find(kind.test)?.status === label),
    ]),
    ...badgeFilters("verdict", page.cases, (row) => row.tags.map(tagBadge)),
    ...page.targets.map((_, index) => ({
      label: `device ${index}`,
      value: String(index),
      tone: "note",
      group: "device",
      isHidden: page.targets.length < 2,
      test: (/** @type {Row} */ row) => row.target === index,
    })),
  ];
  return listView("Cases", page.cases, caseWords, filters, showCases);
}

/** @type {(rows: Row[]) => Node[]} */
function showRules(rows) {
  const probes = new Map(page.cases.map((row) => [`${row.target} ${row.id}`, row]));
  const rules = [...new Map(rows.map((row) => [row.id, row])).values()];
  /** @type {(row: Row | undefined) => HTMLElement} */
  const cell = (row) =>
    row?.rule
      ? make(
          "td",
          "",
          link(caseAddress(row), `badge ${row.rule.enforcer.tone}`, row.rule.enforcer.label),
          " ",
          make("span", "hint", row.note),
        )
      : make("td", "");
  /** @type {(row: Row) => HTMLElement} */
  const rule = (row) =>
    make(
      "tr",
      "",
      make("td", "", make("code", "", row.rule?.function ?? "")),
      make("td", "", make("code", "", row.rule?.condition ?? "")),
      ...page.targets.map((_, index) => cell(probes.get(`${index} ${row.id}`))),
    );
  const titles = ["function", "refuses a call where", ...page.targets.map((_, index) => deviceName(index))];
  const body = make("tbody", "");
  return [
    hint("Who refuses a call that breaks each rule. UR lets an adapter leave that to the loader's validation layer."),
    table(titles, "rules", body),
    batches(body, rules, rule),
  ];
}

/** @type {() => View[]} */
function rulesView() {
  const probes = page.cases.filter((row) => row.rule).sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
  /** @type {(row: Row) => Badge[]} */
  const enforcer = ({ rule }) => (rule ? [rule.enforcer] : []);
  const filters = badgeFilters("by", probes, enforcer).sort((a, b) => a.label.localeCompare(b.label));
  /** @type {(row: Row) => string[]} */
  const words = (row) => [...caseWords(row), row.rule?.condition ?? "", row.rule?.enforcer.label ?? ""];
  return probes.length ? [listView("Rules", probes, words, filters, showRules)] : [];
}
