// The view Coverage.

/** @type {{tone: string, label: string, meaning: string, count: (part: Class) => number}[]} */
const SHARES = [
  { tone: "pass", label: "passed", meaning: "exercised, and no case fails", count: (part) => part.counts[3] },
  { tone: "fail", label: "failed", meaning: "exercised, and a case fails", count: (part) => part.failed.length },
  {
    tone: "unchecked",
    label: "unchecked",
    meaning: "a rule that nobody checks",
    count: (part) => part.unchecked.length,
  },
  {
    tone: "note",
    label: "only probed",
    meaning: "not exercised, but its bad calls were judged",
    count: (part) => part.probed.length,
  },
  {
    tone: "skip",
    label: "other",
    meaning: "not exercised: skipped, not chosen, or without a case",
    count: (part) => part.counts[0] - part.counts[2] - part.probed.length,
  },
];

/** @type {(part: Class) => HTMLElement} */
function coverageRow(part) {
  const cells = [part.title, ...part.counts, part.failed.length, part.unchecked.length].map((cell) =>
    make("td", "", String(cell)),
  );
  return make("tr", "", ...cells, make("td", "", bar(SHARES.map(({ tone, count }) => [tone, count(part)]))));
}

/** @type {(part: Class, target: number) => HTMLElement[]} */
function coverageLists(part, target) {
  /** @type {(title: string, count: number, content: () => Node[]) => HTMLElement[]} */
  const section = (title, count, content) =>
    count ? [fold("fold", `${title}@${target}`, [`${title} (${count})`], content)] : [];
  /** @type {(subject: Subject) => HTMLElement} */
  const item = (it) => make("li", "", link(caseAddress(page.cases[it.case]), "", it.name));
  /** @type {(what: string, subjects: Subject[]) => HTMLElement[]} */
  const list = (what, subjects) =>
    section(`${part.title} ${what}`, subjects.length, () => [make("ul", "links", ...subjects.map(item))]);
  const reasons = () =>
    Object.entries(part.gaps).flatMap(([why, names]) => [
      make("h3", "", `${why} (${names.length})`),
      make("pre", "", names.join("\n")),
    ]);
  return [
    ...list("that failed", part.failed),
    ...list("unchecked", part.unchecked),
    ...list("only probed", part.probed),
    ...section(`${part.title} not exercised`, Object.values(part.gaps).flat().length, reasons),
  ];
}

/** @type {() => Node[]} */
function showCoverage() {
  if (!page.targets.some(({ coverage }) => coverage.length))
    return [hint("The run's revision was not at hand when this page was written.")];
  const legend = make(
    "ul",
    "legend key",
    ...SHARES.map(({ tone, label, meaning }) => make("li", tone, make("b", "", label), ` ${meaning}`)),
  );
  return [
    legend,
    ...page.targets.flatMap(({ coverage }, index) => [
      make("h2", "", deviceName(index)),
      table(
        ["", ...page.columns, "failed", "unchecked", ""],
        "counts",
        make("tbody", "", ...coverage.map(coverageRow)),
      ),
      ...coverage.flatMap((part) => coverageLists(part, index)),
    ]),
  ];
}

/** @type {View} */
const coverageView = { title: "Coverage", isSearchable: false, show: () => ({ chips: [], content: showCoverage() }) };
