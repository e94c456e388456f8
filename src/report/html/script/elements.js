// The parts that the views are made of. Text enters the page only through `append`, which never parses markup.

/** @typedef {Node | string} Child */

/** How many rows are added at a time, which keeps typing quick in a run of many thousands. */
const BATCH = 200;
/** How many cases a finding or a row of a plan names at a time. */
const LINKS = 10;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, classes: string, ...children: Child[]) => HTMLElement} */
function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/** @type {(to: string, classes: string, ...children: Child[]) => HTMLElement} */
const link = (to, classes, ...children) => Object.assign(make("a", classes, ...children), { href: to });

/** @type {(...children: Child[]) => HTMLElement} */
const hint = (...children) => make("p", "hint", ...children);

/** @type {(badge: Badge) => HTMLElement} */
const badge = ({ label, tone }) => make("span", `badge ${tone}`, label);

/** @type {(title: string, remark: string) => HTMLElement} */
const heading = (title, remark) => make("h2", "", title, " ", make("small", "", remark));

/** @type {(facts: Facts) => HTMLElement[]} */
const facts = (facts) =>
  facts.map(([name, value]) => make("div", "", make("dt", "", name), " ", make("dd", "", value)));

/**
 * An element that opens to show its `content`, and is open if the address has its `key`.
 * @type {(classes: string, key: string, summary: Child[], content: () => Node[]) => HTMLElement}
 */
function fold(classes, key, summary, content) {
  const title = make("summary", "", ...summary);
  const element = /** @type {HTMLDetailsElement} */ (make("details", classes, title));
  const fill = () => element.childElementCount > 1 || element.append(...content());
  element.dataset.key = key;
  element.open = address().has("open", key);
  if (element.open) fill();
  title.onclick = () => {
    fill();
    remember(addressWith("open", key, !element.open));
  };
  return element;
}

/** @type {(titles: string[], classes: string, body: HTMLElement) => HTMLElement} */
function table(titles, classes, body) {
  const head = make("thead", "", make("tr", "", ...titles.map((title) => make("th", "", title))));
  return make("div", "card wide", make("table", classes, head, body));
}

/** @type {(shares: [tone: string, count: number][]) => HTMLElement} */
function bar(shares) {
  const parts = shares
    .filter(([, count]) => count > 0)
    .map(([tone, count]) => {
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
 * @param {(item: T) => HTMLElement} render
 * @param {number} first How many it shows at once.
 * @returns {HTMLElement}
 */
function batches(parent, items, render, first = BATCH) {
  const more = make("button", "more");
  /** @type {(count: number) => HTMLElement[]} */
  const add = (count) => {
    const added = items.slice(parent.childElementCount, parent.childElementCount + count).map(render);
    added.forEach((element) => parent.append(element));
    more.textContent = `Show more (${items.length - parent.childElementCount} left)`;
    more.hidden = parent.childElementCount >= items.length;
    return added;
  };
  // The button moves down or vanishes, so the keyboard goes on from the first new item.
  more.onclick = () => /** @type {HTMLElement | null} */ (add(BATCH)[0].querySelector("summary, a"))?.focus();
  add(first);
  return more;
}

/** @typedef {[name: string, ...content: Child[]][]} Fields */

/**
 * A list whose rows open to show their fields. It reaches at least to the last open row.
 * @template T
 * @param {string} classes
 * @param {T[]} items
 * @param {(item: T) => string} key
 * @param {(item: T) => Child[]} summary
 * @param {(item: T) => Fields} fields
 * @returns {HTMLElement[]}
 */
function entries(classes, items, key, summary, fields) {
  const opened = new Set(address().getAll("open"));
  /** @type {(item: T) => HTMLElement} */
  const entry = (item) =>
    fold("entry", key(item), summary(item), () => [
      make(
        "dl",
        "detail",
        ...fields(item).flatMap(([name, ...content]) => [make("dt", "", name), make("dd", "", ...content)]),
      ),
    ]);
  const list = make("div", `card ${classes}`);
  const needed = items.findLastIndex((item) => opened.has(key(item))) + 1;
  return [list, batches(list, items, entry, BATCH * Math.max(1, Math.ceil(needed / BATCH)))];
}

/**
 * A field with links to `cases`, unless there is none.
 * @type {(name: string, cases: number[]) => Fields}
 */
function caseLinks(name, cases) {
  const list = make("ul", "links");
  /** @type {(row: Row) => HTMLElement} */
  const item = (row) =>
    make("li", "", link(caseAddress(row), "", row.id), page.targets.length > 1 ? ` [${row.target}]` : "");
  return cases.length
    ? [
        [
          name,
          list,
          batches(
            list,
            cases.map((index) => page.cases[index]),
            item,
            LINKS,
          ),
        ],
      ]
    : [];
}
