// The view Findings: each fault once, in the order of the terminal's summary.

/** @type {(finding: Finding) => number[]} */
const resultsOf = ({ cases, blocked }) => [...cases, ...blocked];

/** @type {(finding: Finding) => Row} */
const exampleOf = (finding) => page.cases[resultsOf(finding)[0]];

/** @type {(finding: Finding) => string} */
const findingKey = (finding) => caseKey(exampleOf(finding));

/** @type {(finding: Finding) => string} */
const findingTitle = (finding) => (finding.function ? `${finding.function}: ` : "") + finding.fault;

/** @type {(finding: Finding) => Badge[]} */
const findingTags = ({ tags, fails }) =>
  tags.length || fails ? tags.map(tagBadge) : [{ label: "fails only with --strict", tone: "skip" }];

/** @type {(finding: Finding) => Child[]} */
function findingSummary(finding) {
  const { cases, blocked } = finding;
  const sizes = [
    ...(cases.length ? [counted(cases.length, "case")] : []),
    ...(blocked.length ? [`${blocked.length} blocked`] : []),
  ];
  const name = finding.function ? [make("code", "", finding.function), ": "] : [];
  return [
    badge(finding.harm),
    make("span", "fault", ...findingTags(finding).map(badge), ...name, finding.fault),
    make("span", "size", sizes.join(", ")),
  ];
}

/** @type {(text: string) => HTMLElement} */
function command(text) {
  const [code, copy] = [make("code", "", text), make("button", "copy", "Copy")];
  // A page that is served without TLS has no clipboard, and can only select the text.
  copy.onclick = () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(
      () => copy.replaceChildren("Copied"),
      () => {},
    );
  };
  return make("div", "command", code, copy);
}

/** @type {(finding: Finding) => Fields} */
function findingFields(finding) {
  const example = exampleOf(finding);
  const messages = finding.messages.map(([text, count]) => `${text} (${count})`);
  /** @type {Fields} */
  const seen = messages.length > 1 ? [["seen as", messages.join("\n")]] : [];
  /** @type {Fields} */
  const commands = finding.commands.map(([name, text]) => [name, command(text)]);
  return [
    ...example.fields,
    ...printed(example),
    ...seen,
    ...commands,
    ...caseLinks("cases", finding.cases),
    ...caseLinks("blocked", finding.blocked),
  ];
}

/** @type {(findings: Finding[]) => Node[]} */
function showFindings(findings) {
  /** @type {(title: string, fails: boolean) => Node[]} */
  const part = (title, fails) => {
    const [own, all] = [findings, page.findings].map((list) => list.filter((finding) => finding.fails === fails));
    const count = (own.length < all.length ? `${own.length} of ` : "") + counted(all.length, "finding");
    if (!own.length) return [];
    return [
      heading(title, `${count}, the most harmful first`),
      ...entries("findings", own, findingKey, findingSummary, findingFields),
    ];
  };
  return [...part("These fail the run", true), ...part("These do not fail the run", false)];
}

/**
 * The results that fail the run and are no fault, such as an unexpected pass. No search hides them.
 * @type {() => Node[]}
 */
function showDepartures() {
  const rows = page.departures.map((index) => page.cases[index]);
  const totals = badgeFilters("verdict", rows, (row) => row.tags.map(tagBadge)).flatMap(({ label, tone, test }) => [
    " ",
    totalLink({ verdict: label }, tone, rows.filter(test).length, label),
  ]);
  return rows.length
    ? [
        make(
          "p",
          "card departures fail",
          "These depart from the baseline without a fault, and fail the run:",
          ...totals,
        ),
      ]
    : [];
}

/** @type {() => View[]} */
function findingsView() {
  const filters = [
    ...badgeFilters("harm", page.findings, ({ harm }) => [harm]),
    ...badgeFilters("verdict", page.findings, findingTags),
  ];
  /** @type {(finding: Finding) => string[]} */
  const words = (finding) => [
    findingTitle(finding),
    ...[finding.harm, ...findingTags(finding)].map(({ label }) => label),
    ...finding.messages.map(([text]) => text),
    ...resultsOf(finding).map((index) => page.cases[index].id),
    ...caseWords(exampleOf(finding)),
  ];
  const list = listView("Findings", page.findings, words, filters, showFindings);
  const isSearchable = page.findings.length > 0;
  const show = () => {
    const { chips, content } = list.show();
    return { chips, content: [...showDepartures(), ...(isSearchable ? content : [])] };
  };
  return isSearchable || page.departures.length ? [{ ...list, isSearchable, show }] : [];
}
