// Shows what the address says, and changes the address as the reader acts.

const views = [...findingsView(), ...planView(), casesView(), ...rulesView(), coverageView];
const search = /** @type {HTMLInputElement} */ (byId("search"));
const tabs = views.map((view) => link("", "", view.title));

/** @type {(view: View) => string} */
const viewName = (view) => view.title.toLowerCase();

/** @type {() => View} */
const currentView = () => views.find((view) => viewName(view) === address().get("view")) ?? views[0];

/**
 * Shows other rows of the same view, all of them closed.
 * @type {(parts: URLSearchParams, series?: string) => void}
 */
function narrow(parts, series) {
  parts.set("view", viewName(currentView()));
  parts.delete("open");
  remember(parts, series);
  render();
}

/** @type {(chip: Chip, index: number) => HTMLElement} */
function chipButton({ label, tone, group, value, isOn, count }, index) {
  const button = make("button", `chip ${tone}`, `${label} `, make("b", "", String(count)));
  button.ariaPressed = String(isOn);
  button.onclick = () => {
    narrow(addressWith(group, value, !isOn));
    /** @type {HTMLElement | undefined} */ (byId("filters").children[index])?.focus();
  };
  return button;
}

function render() {
  const [view, query] = [currentView(), address().get("q") ?? ""];
  views.forEach((it, index) => {
    tabs[index].setAttribute("href", href({ view: viewName(it), ...(query ? { q: query } : {}) }));
    tabs[index].ariaCurrent = it === view ? "page" : null;
  });
  if (search.value !== query) search.value = query;
  const { chips, content } = view.show();
  byId("controls").hidden = !view.isSearchable;
  byId("filters").replaceChildren(...chips.map(chipButton));
  byId("view").replaceChildren(...content);
}

/** Brings the row that was opened last before the eyes and the keyboard, and says whether there is one. */
function revealOpenRow() {
  const key = address().getAll("open").at(-1);
  const row = [...document.querySelectorAll("details")].find((it) => it.open && it.dataset.key === key);
  row?.querySelector("summary")?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
  return row !== undefined;
}

search.oninput = () => {
  const parts = address();
  if (search.value) parts.set("q", search.value);
  else parts.delete("q");
  narrow(parts, "typing");
};
// A link, Back and Forward all come here.
onpopstate = () => {
  render();
  if (!revealOpenRow() && document.activeElement === document.body) tabs[views.indexOf(currentView())].focus();
};
showHeader();
byId("tabs").append(...tabs);
render();
revealOpenRow();
