// @ts-check
// Text from the results enters the page only through `append`, which never parses markup.

/**
 * @typedef {[name: string, value: string][]} Facts
 * @typedef {{title: string, counts: [number, number, number, number], gaps: Record<string, string[]>}} Class
 * @typedef {{name: string, status: string, note: string, fields: Facts}} PlanRow
 * @typedef {{name: string, facts: Facts, coverage: Class[], plan: PlanRow[]}} Device
 * @typedef {{function: string, condition: string, enforcer: string}} Rule
 * @typedef {{id: string, target: number, status: string, tags: string[], fails: boolean, note: string,
 *            fields: Facts, output?: string, rule?: Rule}} Row
 * @typedef {{title: string, conclusion: string, good: boolean, facts: Facts, columns: string[],
 *            obstacles: string[], notes: string[], targets: Device[], cases: Row[]}} Page
 * @typedef {{label: string, tone: string, group: string, test: (row: Row) => boolean, on?: boolean}} Filter
 * @typedef {{name: string, rows?: Row[], filters: Filter[], show: (rows: Row[]) => Node[]}} View
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Page} */
const page = JSON.parse(byId("data").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));

const STATUSES = ["pass", "fail", "crash", "timeout", "unchecked", "skip"];
const GRAVEST_FIRST = ["crash", "timeout", "fail", "unchecked", "pass", "skip"];
/** How many rows are added at a time, which keeps typing quick in a run of many thousands. */
const BATCH = 200;

/** @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/** @type {(classes: string, pressed: boolean, act: () => void, ...children: (Node | string)[]) => HTMLElement} */
function toggle(classes, pressed, act, ...children) {
  const button = make("button", classes, ...children);
  button.ariaPressed = String(pressed);
  button.onclick = act;
  return button;
}

/** @type {(facts: Facts) => HTMLElement[]} */
const facts = (facts) => facts.map(([name, value]) => make("div", "", make("dt", "", name), " ", make("dd", "", value)));

/** @type {(index: number) => string} */
const deviceName = (index) => (page.targets.length > 1 ? `[${index}] ` : "") + page.targets[index].name;

/** @type {(tag: string) => string} */
const tagTone = (tag) => (tag === "known" ? "note" : tag === "flake" ? "unchecked" : "fail");

/** @type {(shares: [tone: string, count: number][]) => HTMLElement} */
function bar(shares) {
  const parts = shares.filter(([, count]) => count > 0).map(([tone, count]) => {
    const part = make("span", tone);
    part.style.flex = String(count);
    return part;
  });
  return make("div", "bar", ...parts);
}

/**
 * Fills `parent` a batch at a time, and gives the button that asks for the next.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => Node} render
 * @returns {HTMLElement}
 */
function batches(parent, items, render) {
  const more = make("button", "more");
  const add = () => {
    parent.append(...items.slice(parent.childElementCount, parent.childElementCount + BATCH).map(render));
    more.textContent = `Show more (${items.length - parent.childElementCount} left)`;
    more.hidden = parent.childElementCount >= items.length;
  };
  more.onclick = add;
  add();
  return more;
}

/** @type {(device: Device, index: number) => HTMLElement} */
function targetCard(device, index) {
  const own = page.cases.filter((row) => row.target === index);
  /** @type {[string, number][]} */
  const counts = STATUSES.map((status) => [status, own.filter((row) => row.status === status).length]);
  const legend = counts.map(([status, count]) => make("span", count ? status : "", make("b", "", String(count)), ` ${status}`));
  return make("section", "card", make("h2", "", deviceName(index)), make("dl", "facts", ...facts(device.facts)),
    bar(counts), make("div", "legend", ...legend));
}

/** @type {(summary: HTMLElement, fields: string[][]) => HTMLElement} */
function entry(summary, fields) {
  const detail = fields.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", make("pre", "", value))]);
  return make("details", "case", summary, make("dl", "detail", ...detail));
}

/** @type {(row: Row) => HTMLElement} */
function caseRow(row) {
  const cut = row.id.lastIndexOf("/") + 1;
  const summary = make("summary", "", make("span", `badge ${row.status}`, row.status),
    make("code", "", make("span", "", row.id.slice(0, cut)), row.id.slice(cut)),
    make("span", "cause", ...row.tags.map((tag) => make("span", `badge ${tagTone(tag)}`, tag)), row.note));
  return entry(summary, row.output ? [...row.fields, ["printed", row.output]] : row.fields);
}

/** @type {() => Node[]} */
function showPlan() {
  /** @type {(row: PlanRow) => HTMLElement} */
  const planRow = ({ name, status, note, fields }) => {
    const tone = status === "known failure" ? "note" : STATUSES.includes(status) ? status : "skip";
    return entry(make("summary", "", make("span", `badge ${tone}`, status), make("b", "", name), make("span", "cause", note)), fields);
  };
  return page.targets.flatMap(({ plan }, index) => {
    const totals = [...new Set(plan.map((row) => row.status))]
      .map((status) => `${plan.filter((row) => row.status === status).length} ${status}`);
    const list = make("div", "card plan");
    return [make("h2", "", deviceName(index), " ", make("small", "", totals.join(", "))), list, batches(list, plan, planRow)];
  });
}

/** @type {(rows: Row[]) => Node[]} */
function showCases(rows) {
  return page.targets.flatMap((_, index) => {
    const own = rows.filter((row) => row.target === index);
    const all = page.cases.filter((row) => row.target === index).length;
    const list = make("div", "card");
    const heading = make("h2", "", deviceName(index), " ", make("small", "", `${own.length} of ${all} cases`));
    return own.length ? [heading, list, batches(list, own, caseRow)] : [];
  });
}

/** @type {(rows: Row[]) => Node[]} */
function showRules(rows) {
  const probes = new Map(page.cases.map((row) => [`${row.target} ${row.id}`, row]));
  const rules = [...new Map(rows.map((row) => [row.id, row])).values()];
  /** @type {(row: Row | undefined) => HTMLElement} */
  const cell = (row) => row?.rule
    ? make("td", "", make("span", `badge ${row.status}`, row.rule.enforcer), make("span", "hint", row.note))
    : make("td", "");
  /** @type {(row: Row) => HTMLElement} */
  const rule = (row) => make("tr", "", make("td", "", make("code", "", row.rule?.function ?? "")),
    make("td", "", make("code", "", row.rule?.condition ?? "")),
    ...page.targets.map((_, index) => cell(probes.get(`${index} ${row.id}`))));
  const titles = ["function", "refuses a call where", ...page.targets.map((_, index) => deviceName(index))];
  const body = make("tbody", "");
  const table = make("table", "card rules", make("thead", "", make("tr", "", ...titles.map((it) => make("th", "", it)))), body);
  const hint = "Who refuses a call that breaks each rule. UR lets an adapter leave that to the loader's validation layer.";
  return [make("p", "hint", hint), table, batches(body, rules, rule)];
}

/** @type {() => Node[]} */
function showCoverage() {
  /** @type {(part: Class) => HTMLElement} */
  const counts = ({ title, counts }) => {
    const [exist, , exercised, passed] = counts;
    return make("tr", "", ...[title, ...counts].map((cell) => make("td", "", String(cell))),
      make("td", "", bar([["pass", passed], ["unchecked", exercised - passed], ["skip", exist - exercised]])));
  };
  /** @type {(title: string, ...content: Node[]) => HTMLElement} */
  const fold = (title, ...content) => make("details", "gaps", make("summary", "", title), ...content);
  /** @type {(part: Class) => HTMLElement[]} */
  const gaps = ({ title, counts, gaps }) => {
    const reasons = Object.entries(gaps).map(([why, names]) => fold(`${why} (${names.length})`, make("pre", "", names.join("\n"))));
    return reasons.length ? [fold(`${title} not exercised (${counts[0] - counts[2]})`, ...reasons)] : [];
  };
  return page.targets.flatMap(({ coverage }, index) => {
    if (!coverage.length) return [make("p", "hint", "The run's revision was not at hand when this page was written.")];
    const head = make("thead", "", make("tr", "", ...["", ...page.columns, ""].map((it) => make("th", "", it))));
    const table = make("table", "card counts", head, make("tbody", "", ...coverage.map(counts)));
    return [make("h2", "", deviceName(index)), table, ...coverage.flatMap(gaps)];
  });
}

/** @type {(row: Row) => number} */
const rank = (row) => (row.fails ? 0 : GRAVEST_FIRST.length) + GRAVEST_FIRST.indexOf(row.status);
const probes = page.cases.filter((row) => row.rule);

/** @type {Filter[]} */
const statusFilters = STATUSES.map((label) => ({ label, tone: label, group: "status", test: (row) => row.status === label }));
/** @type {Filter[]} */
const tagFilters = [...new Set(page.cases.flatMap((row) => row.tags))].sort()
  .map((label) => ({ label, tone: tagTone(label), group: "tag", test: (row) => row.tags.includes(label) }));
/** @type {Filter[]} */
const targetFilters = page.targets.length < 2 ? [] : page.targets
  .map((_, index) => ({ label: `target ${index}`, tone: "note", group: "target", test: (row) => row.target === index }));
/** @type {Filter[]} */
const enforcerFilters = [...new Map(probes.map((row) => [row.rule?.enforcer ?? "", row.status]))].sort()
  .map(([label, tone]) => ({ label, tone, group: "enforcer", test: (row) => row.rule?.enforcer === label }));

/** @type {View[]} Those without rows have no search. */
const views = [
  ...(page.targets[0].plan.length ? [{ name: "Plan", filters: [], show: showPlan }] : []),
  { name: "Cases", rows: [...page.cases].sort((a, b) => rank(a) - rank(b)), show: showCases,
    filters: [...statusFilters, ...tagFilters, ...targetFilters] },
  { name: "Rules", rows: probes, filters: enforcerFilters, show: showRules },
  { name: "Coverage", filters: [], show: showCoverage },
];
let view = views[0];

const texts = new Map(page.cases.map((row) =>
  [row, [row.id, row.note, row.output ?? "", ...row.tags, ...row.fields.map(([, value]) => value)].join("\n").toLowerCase()]));

/** Shows the rows that have every word of the search, and pass one chosen filter of each group. */
function refresh() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = (view.rows ?? []).filter((row) => words.every((word) => texts.get(row)?.includes(word)));
  const chosen = view.filters.filter((filter) => filter.on);
  const rows = found.filter((row) => chosen.every(({ group }) => chosen.some((it) => it.group === group && it.test(row))));
  view.filters.forEach((filter, index) => {
    const chip = byId("filters").children[index];
    chip.ariaPressed = String(Boolean(filter.on));
    chip.replaceChildren(`${filter.label} `, make("b", "", String(found.filter(filter.test).length)));
  });
  const isEmpty = view.rows && !rows.length;
  byId("view").replaceChildren(...(isEmpty ? [make("p", "hint", "Nothing matches.")] : view.show(rows)));
}

/** @type {(next: View) => void} */
function open(next) {
  view = next;
  views.forEach((it, index) => (byId("tabs").children[index].ariaPressed = String(it === view)));
  byId("controls").hidden = !view.rows;
  byId("filters").replaceChildren(...view.filters.map((filter) => toggle(`chip ${filter.tone}`, false, () => {
    filter.on = !filter.on;
    refresh();
  })));
  refresh();
}

document.title = `${page.title}: ${page.conclusion}`;
byId("title").append(page.title);
byId("conclusion").className = page.good ? "pass" : "fail";
byId("facts").append(...facts(page.facts));
byId("targets").append(...page.targets.map(targetCard));
byId("obstacles").append(...page.obstacles.map((why) => make("pre", "", why)));
byId("obstacles").hidden = !page.obstacles.length;
byId("notes").append(...page.notes.map((note) => make("pre", "", note)));
byId("notes").hidden = !page.notes.length;
byId("tabs").append(...views.map((it) => toggle("", false, () => open(it), it.name)));
search.oninput = refresh;
open(view);
