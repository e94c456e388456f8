// All that the reader has chosen is in the address: `#view=cases&q=usm&status=fail&open=ID`.

/** @type {() => URLSearchParams} */
const address = () => new URLSearchParams(location.hash.slice(1));

/** @type {(parts: URLSearchParams | Record<string, string>) => string} */
const href = (parts) => `#${new URLSearchParams(parts)}`.replaceAll("%2F", "/").replaceAll("%40", "@");

/** @type {(name: string, value: string, isOn: boolean) => URLSearchParams} */
function addressWith(name, value, isOn) {
  const parts = address();
  parts.delete(name, value);
  if (isOn) parts.append(name, value);
  return parts;
}

/**
 * Moves to a new entry of the history. Changes of one `series`, such as keystrokes, share an entry.
 * @type {(parts: URLSearchParams, series?: string) => void}
 */
function remember(parts, series) {
  const continues = series !== undefined && history.state === series;
  history[continues ? "replaceState" : "pushState"](series ?? null, "", href(parts));
}

/**
 * What stands for a case in the address. It still holds when a later run has rewritten the page.
 * @type {(row: Row) => string}
 */
const caseKey = (row) => (row.target ? `${row.id}@${row.target}` : row.id);

/** @type {(row: Row) => string} */
const caseAddress = (row) => href({ view: "cases", open: caseKey(row) });
