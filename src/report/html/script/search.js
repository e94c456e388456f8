// What is typed into the search field, and the buttons beside it.

/**
 * Items must pass one chosen filter of each `group`, which is also its name in the address.
 * @template T
 * @typedef {Badge & {group: string, value?: string, isHidden?: boolean, test: (item: T) => boolean}} Filter
 */
/**
 * @typedef {Badge & {group: string, value: string, isOn: boolean, count: number}} Chip
 * @typedef {{title: string, isSearchable: boolean, show: () => {chips: Chip[], content: Node[]}}} View
 */

/** @type {(text: string) => string} */
const normal = (text) => text.toLowerCase().replace(/[ \t]+/g, " ");

/**
 * A text matches if it has every word and "quoted phrase", and none that follows a minus.
 * @type {(query: string) => (text: string) => boolean}
 */
function matcher(query) {
  const terms = [...normal(query).matchAll(/(-?)(?:["“]([^"”]*)["”]?|(\S*))/g)]
    .map(([, minus, phrase, word]) => ({ isWanted: !minus, text: phrase ?? word }))
    .filter(({ text }) => text);
  return (text) => terms.every((term) => text.includes(term.text) === term.isWanted);
}

/**
 * A view of those `items` that the search and the chosen filters leave.
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => string[]} words What the search looks at.
 * @param {Filter<T>[]} filters
 * @param {(items: T[]) => Node[]} show
 * @returns {View}
 */
function listView(title, items, words, filters, show) {
  /** @type {string[] | undefined} */
  let texts;
  return {
    title,
    isSearchable: true,
    show() {
      const parts = address();
      const matches = matcher(parts.get("q") ?? "");
      const own = (texts ??= items.map((item) => normal(words(item).join("\n"))));
      const found = items.filter((_, index) => matches(own[index]));
      const offered = filters
        .map((filter) => ({ value: filter.label, ...filter }))
        .map((filter) => ({ ...filter, isOn: parts.has(filter.group, filter.value) }))
        .filter(({ isOn, isHidden }) => isOn || !isHidden);
      const chosen = offered.filter(({ isOn }) => isOn);
      const left = found.filter((item) =>
        chosen.every(({ group }) => chosen.some((it) => it.group === group && it.test(item))),
      );
      return {
        chips: offered.map((filter) => ({ ...filter, count: found.filter(filter.test).length })),
        content: left.length ? show(left) : [hint("Nothing matches.")],
      };
    },
  };
}

/**
 * A filter for each badge that any of `items` has.
 * @template T
 * @param {string} group
 * @param {T[]} items
 * @param {(item: T) => Badge[]} badges
 * @returns {Filter<T>[]}
 */
function badgeFilters(group, items, badges) {
  return distinct(items.flatMap(badges)).map((badge) => ({
    ...badge,
    group,
    test: (item) => badges(item).some(({ label }) => label === badge.label),
  }));
}
