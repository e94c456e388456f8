// The results, as the Rust modules beside this folder write them. `mod.rs` joins these scripts into one.

/**
 * @typedef {[name: string, value: string][]} Facts
 * @typedef {{label: string, tone: string}} Badge
 * @typedef {{function: string, condition: string, enforcer: Badge}} Rule
 * @typedef {{id: string, target: number, status: string, kind?: Badge, tags: string[], note: string,
 *            fields: Facts, time: string, output?: string, rule?: Rule}} Row
 * A number that stands for a case is an index into the page's `cases`.
 * @typedef {{harm: Badge, tags: string[], fails: boolean, function?: string, fault: string,
 *            messages: [text: string, count: number][], commands: Facts, cases: number[], blocked: number[]}} Finding
 * @typedef {{name: string, status: string, note: string, fields: Facts, failing: number[]}} PlanRow
 * @typedef {{name: string, case: number}} Subject
 * @typedef {{title: string, counts: [exist: number, withCase: number, exercised: number, passed: number],
 *            failed: Subject[], unchecked: Subject[], probed: Subject[], gaps: Record<string, string[]>}} Class
 * @typedef {{name: string, facts: Facts, coverage: Class[], plan: PlanRow[]}} Device
 * @typedef {{summary: string, lists: [title: string, filters: string[]][]}} Choice
 * @typedef {{title: string, conclusion: string, good: boolean, choice: Choice, facts: Facts, strict: boolean,
 *            columns: string[], obstacles: string[], notes: string[], targets: Device[], cases: Row[],
 *            findings: Finding[], departures: number[]}} Page
 */

/** @type {Page} */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "");

const STATUSES = ["pass", "fail", "crash", "timeout", "unchecked", "skip"];

/** @type {(index: number) => string} */
const deviceName = (index) => (page.targets.length > 1 ? `[${index}] ` : "") + page.targets[index].name;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(label: string) => Badge} */
const tagBadge = (label) => ({ label, tone: label === "known" ? "note" : label === "flake" ? "unchecked" : "fail" });

/** @type {(badges: Badge[]) => Badge[]} */
const distinct = (badges) => [...new Map(badges.map((badge) => [badge.label, badge])).values()];
