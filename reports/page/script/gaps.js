// One backend's page: what it lacks, by cause.
import { addressOf } from "./address.js";
import { everyColumn, gapKey, idOf, run } from "./data.js";
import { facts, h, section } from "./dom.js";
import { MARK, deviceTotals, isLack, marks, onlyCompiles, sign } from "./marks.js";
import { count, plural } from "./numbers.js";

const MOST_GAPS = 200;

/**
 * "math: tanh, exp · atomic: add", or whole suites with their cases.
 * @param {import("./data.js").Gap} gap
 */
function placesText({ places, placeCount }) {
  /** @type {Map<string, string[]>} */
  const bySuite = new Map();
  for (const [name, cases] of places) {
    const [suite, operator] = name.split(".");
    const title = operator ? `${suite}: ` : `${suite} (${count(cases)})`;
    bySuite.set(title, [...(bySuite.get(title) ?? []), operator]);
  }
  const text = [...bySuite].map(([title, operators]) => title + operators.join(", ")).join(" · ");
  return placeCount > places.length
    ? `${text} and ${count(placeCount - places.length)} more`
    : text;
}

/**
 * @param {import("./data.js").Gap} gap
 * @param {number} largest
 */
function gapItem(gap, largest) {
  const href = addressOf({ view: "matrix", gap: gapKey(gap) });
  /** @type {(column: number, cases: number) => string} */
  const share = (column, cases) => idOf(column) + (cases === gap.cases ? "" : ` (${count(cases)})`);
  const lacking = gap.shares.filter(({ lacks }) => lacks);
  const having = gap.shares
    .filter(({ has }) => has)
    .map(({ column, has }) => share(column, has) + (onlyCompiles(column) ? ", compiled only" : ""));
  const reasons = new Set(
    lacking.map(({ reason }) => reason).filter((reason) => reason !== gap.cause),
  );
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("h3", {}, sign(gap.mark), h("a", { href }, `${gap.cause}: ${plural(gap.cases, "case")}`)),
      h(
        "span",
        { class: "bar", "aria-hidden": "true", style: `width: ${(100 * gap.cases) / largest}%` },
        h("span", { class: marks[gap.mark].key }),
      ),
    ),
    facts([
      ["because", isLack(gap.mark) && marks[gap.mark].label],
      ["on", lacking.map(({ column, lacks }) => share(column, lacks)).join(" · ")],
      ["for example", isLack(gap.mark) && [...reasons].join(" · ")],
      ["in", placesText(gap)],
      [isLack(gap.mark) ? "supported on" : "better on", having.join(" · ")],
    ]),
  );
}

/**
 * @param {import("./data.js").Gap[]} gaps
 * @param {number} largest
 */
function gapList(gaps, largest) {
  const rest = gaps.length - MOST_GAPS;
  return h(
    "ol",
    { class: "card gaps" },
    gaps.slice(0, MOST_GAPS).map((gap) => gapItem(gap, largest)),
    rest > 0 && h("li", {}, `${plural(rest, "smaller cause")} can be found in the matrix.`),
  );
}

/** The limits of gpuconform itself, which are on no backend's page. */
export function untestableSection() {
  const limits = run.gaps.filter((gap) => gap.mark === MARK.UNTESTABLE);
  const largest = limits.reduce((most, gap) => Math.max(most, gap.cases), 0);
  return (
    limits.length > 0 &&
    section(
      "What gpuconform cannot test",
      h(
        "p",
        { class: "lead" },
        "These are limits of gpuconform. They count neither for nor against a device.",
      ),
      gapList(limits, largest),
    )
  );
}

/** @param {string} backend */
export function gapsPage(backend) {
  const columns = everyColumn.filter((column) => run.columns[column].about.backend === backend);
  const gaps = run.gaps.filter((gap) => gap.backend === backend && gap.mark !== MARK.UNTESTABLE);
  const largest = gaps.reduce((most, gap) => Math.max(most, gap.cases), 0);
  const own = gaps.filter((gap) => !gap.everywhere);
  const shared = gaps.filter((gap) => gap.everywhere);
  const hasResults = columns.some((column) => deviceTotals[column].asked);
  const none = !hasResults
    ? "It has no results in this run."
    : run.columns.length > 1
      ? "In the cases that it ran, no other device does better."
      : "This run has one device, so there is no other to compare it with.";
  return h(
    "div",
    {},
    h("h1", {}, `What ${backend} lacks`),
    h(
      "p",
      { class: "lead" },
      "Cases in which another device of this run does better, grouped by cause.",
    ),
    own.length ? gapList(own, largest) : h("p", { class: "card empty" }, none),
    shared.length > 0 && section("Where no other device does better", gapList(shared, largest)),
    section(
      "Its devices",
      facts(
        columns.map((column) => {
          const { id, name, driver_version, api_version, contract } = run.columns[column].about;
          const parts = [name, driver_version, api_version, contract && `the ${contract} contract`];
          return [id, parts.filter(Boolean).join(" · ") || "not described in the journal"];
        }),
      ),
    ),
  );
}
