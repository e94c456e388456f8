// The view Plan.

/** @typedef {PlanRow & {target: number, key: string}} PlacedRow */

/** @type {(row: PlanRow) => Badge} */
const planBadge = ({ status }) => ({
  label: status,
  tone: status === "known failure" ? "note" : STATUSES.includes(status) ? status : "skip",
});

/** @type {(rows: PlacedRow[]) => Node[]} */
function showPlan(rows) {
  /** @type {(row: PlanRow) => Child[]} */
  const summary = (row) => [badge(planBadge(row)), make("b", "", row.name), make("span", "cause", row.note)];
  return page.targets.flatMap((_, index) => {
    const own = rows.filter((row) => row.target === index);
    const totals = [...new Set(own.map((row) => row.status))].map(
      (status) => `${own.filter((row) => row.status === status).length} ${status}`,
    );
    if (!own.length) return [];
    return [
      heading(deviceName(index), totals.join(", ")),
      ...entries(
        "plan",
        own,
        (row) => row.key,
        summary,
        (row) => [...row.fields, ...caseLinks("failing", row.failing)],
      ),
    ];
  });
}

/** @type {() => View[]} */
function planView() {
  // A plan may repeat a name.
  const rows = page.targets.flatMap(({ plan }, target) =>
    plan.map((row, index) => ({ ...row, target, key: `row${index + 1}@${target}` })),
  );
  /** @type {(row: PlanRow) => string[]} */
  const words = (row) => [
    row.name,
    row.status,
    row.note,
    ...row.fields.map(([, value]) => value),
    ...row.failing.map((index) => page.cases[index].id),
  ];
  return rows.length
    ? [
        listView(
          "Plan",
          rows,
          words,
          badgeFilters("status", rows, (row) => [planBadge(row)]),
          showPlan,
        ),
      ]
    : [];
}
