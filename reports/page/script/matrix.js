// Operators and types against devices, with the filters.
import { addressOf, choose, chosen, chosenList } from "./address.js";
import { menu, menuOfAll, searchBox, searchTest, toggle } from "./controls.js";
import {
  everyColumn,
  families,
  gapKey,
  idOf,
  markAt,
  run,
  baselineVerdictAt,
  suites,
} from "./data.js";
import { h, refill } from "./dom.js";
import { grid } from "./grid.js";
import {
  deviceTotals,
  differs,
  marks,
  marksInOrder,
  newsTag,
  sign,
  baselineVerdicts,
} from "./marks.js";
import { count, plural } from "./numbers.js";

/** With no more cases than this, every variant is shown at once. */
const FEW_CASES = 24;

function shownColumns() {
  const ids = chosenList("devices");
  const columns = everyColumn.filter((column) => ids.includes(idOf(column)));
  return columns.length ? columns : everyColumn;
}

/**
 * The families with just the rows that pass the filters. `counts` has, for each mark, the cases
 * that choosing that mark alone would leave.
 * @param {number[]} columns
 */
function select(columns) {
  const [suite, type, verdict, gap, differ] = ["suite", "type", "standing", "gap", "differ"].map(
    chosen,
  );
  const isFound = searchTest();
  const statuses = chosenList("status");
  const wantedMarks = marks.map(({ key }) => !statuses.length || statuses.includes(key));
  const wantedBaselineVerdicts = baselineVerdicts
    .filter(({ key, tag }) => key === verdict || (verdict === "news" && tag))
    .map(({ index }) => index);
  const gapId = run.gaps.find((each) => gapKey(each) === gap)?.id;
  const counts = marks.map(() => 0);

  /** @param {number} row */
  const passes = (row) => {
    if (!isFound(run.names[row]) || (differ && !differs(columns, row))) return false;
    let present = 0;
    for (const column of columns) {
      if (verdict && !wantedBaselineVerdicts.includes(baselineVerdictAt(column, row))) continue;
      if (!gap || run.columns[column].gaps[row] === gapId) present |= 1 << markAt(column, row);
    }
    for (const { index } of marks) counts[index] += (present >> index) & 1;
    return wantedMarks.some((isWanted, index) => isWanted && (present >> index) & 1);
  };
  const selected = families
    .filter((family) => (!suite || family.suite === suite) && (!type || family.type === type))
    .map((family) => ({ ...family, rows: family.rows.filter(passes) }))
    .filter((family) => family.rows.length);
  return { selected, counts };
}

/**
 * Opens the worst of its cases.
 * @param {number} column
 * @param {number[]} rows
 */
function matrixCell(column, rows) {
  const counts = marks.map(() => 0);
  for (const row of rows) counts[markAt(column, row)]++;
  const present = marks.filter(({ index }) => counts[index]);
  const worst = rows.filter((row) => markAt(column, row) === present[0].index);
  const name = run.names[worst.find((row) => newsTag(column, [row])) ?? worst[0]];
  const summary = present.map(({ index, label }) =>
    rows.length > 1 ? `${counts[index]} ${label}` : label,
  );
  const tag = newsTag(column, rows);
  const props = {
    class: "cell",
    tabindex: -1,
    title: summary.join(", "),
    "aria-label": `${name} on ${idOf(column)}: ${[...summary, ...(tag ? [tag.textContent] : [])].join(", ")}`,
    onclick: () => choose({ case: name, on: idOf(column) }),
  };
  const signs = present.map(({ index }) =>
    h(
      "span",
      {},
      sign(index),
      rows.length > 1 ? count(counts[index]) : h("small", {}, marks[index].label),
    ),
  );
  return h("td", { class: present[0].key }, h("button", props, signs, tag));
}

/**
 * A family's row, and the rows of its variants if it starts open.
 * @param {import("./data.js").Family} family
 * @param {number[]} columns
 * @param {boolean} startsOpen
 */
function familyRows({ name, operator, type, rows }, columns, startsOpen) {
  /** @type {(row: number, ...label: (Node | string)[]) => HTMLTableRowElement} */
  const caseRow = (row, ...label) => {
    const worst = columns.reduce((a, b) => (markAt(b, row) < markAt(a, row) ? b : a));
    const onclick = () => choose({ case: run.names[row], on: idOf(worst) });
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("button", { tabindex: -1, onclick }, ...label)),
      columns.map((column) => matrixCell(column, [row])),
    );
  };
  /** @param {number} row */
  const variantOf = (row) => run.names[row].slice(name.length + 1);
  const title = [h("b", {}, operator || name), " ", h("span", { class: "type" }, type), " "];
  if (rows.length === 1) return [caseRow(rows[0], ...title, h("small", {}, variantOf(rows[0])))];

  /** @type {HTMLTableRowElement[]} */
  let variants = [];
  /** @param {boolean} isOpen */
  const show = (isOpen) => {
    variants.forEach((row) => row.remove());
    variants = isOpen
      ? rows.map((row) => caseRow(row, h("span", { class: "variant" }, variantOf(row) || "plain")))
      : [];
    button.setAttribute("aria-expanded", String(isOpen));
    head.after(...variants);
  };
  const button = h(
    "button",
    { tabindex: -1, onclick: () => show(!variants.length) },
    title,
    h("small", {}, plural(rows.length, "case")),
  );
  const head = h(
    "tr",
    {},
    h("th", { scope: "row" }, button),
    columns.map((column) => matrixCell(column, rows)),
  );
  show(startsOpen);
  return [head, ...variants];
}

/**
 * @param {import("./data.js").Family[]} selected
 * @param {number[]} columns
 * @param {boolean} startsOpen
 */
function* matrixRows(selected, columns, startsOpen) {
  let suite = "";
  for (const family of selected) {
    if (family.suite !== suite) {
      suite = family.suite;
      yield h(
        "tr",
        { class: "heading" },
        h("th", { colspan: columns.length + 1, scope: "rowgroup" }, h("span", {}, suite)),
      );
    }
    yield* familyRows(family, columns, startsOpen);
  }
}

/** @returns {import("./controls.js").Part} */
export function matrixPage() {
  /** @type {[string, string][]} */
  const baselineVerdictOptions = baselineVerdicts.map(({ key, many }) => [key, many]);
  const filters = [
    searchBox("Search cases, such as: tanh f32"),
    menuOfAll("suite", "Suite", suites),
    menuOfAll(
      "type",
      "Type",
      families.map((family) => family.type),
    ),
    menu("standing", "Against the baseline", [
      ["", "New or not"],
      ["news", "every change"],
      ...baselineVerdictOptions,
    ]),
    toggle("differ", "1", "Only where devices differ"),
  ];
  const tallies = marks.map(() => h("b"));
  const statuses = marksInOrder.map(({ index, key, label }) =>
    toggle("status", key, sign(index), label, tallies[index]),
  );
  const devices =
    run.columns.length > 1
      ? everyColumn.map((column) => toggle("devices", idOf(column), idOf(column)))
      : [];
  const found = h("p", { class: "found", role: "status" });
  const holder = h("div");

  const update = () => {
    for (const part of [...filters, ...statuses, ...devices]) part.update();
    const columns = shownColumns();
    const { selected, counts } = select(columns);
    marksInOrder.forEach(({ index, key }, place) => {
      tallies[index].textContent = count(counts[index]);
      const occurs = deviceTotals.some((totals) => totals.marks[index]);
      statuses[place].element.hidden = !occurs && !chosenList("status").includes(key);
    });
    const total = selected.reduce((sum, family) => sum + family.rows.length, 0);
    const isFiltered = total < run.names.length || columns.length < run.columns.length;
    refill(
      found,
      `${count(total)} of ${plural(run.names.length, "case")}`,
      chosen("gap") && h("span", { class: "tag" }, chosen("gap")),
      isFiltered && h("a", { href: addressOf({ view: "matrix" }) }, "Clear the filters"),
      h("small", { class: "hint" }, "Arrows move, Enter opens, / searches"),
    );
    refill(
      holder,
      total
        ? grid(
            "Cases against devices",
            "Operator and type",
            columns,
            matrixRows(selected, columns, total <= FEW_CASES),
          )
        : h("p", { class: "card empty" }, "No case passes these filters."),
    );
  };

  /** @type {(label: string, parts: import("./controls.js").Part[]) => HTMLElement | false} */
  const strip = (label, parts) =>
    parts.length > 0 &&
    h(
      "div",
      { class: "controls", role: "group", "aria-label": label },
      h("small", { class: "label" }, label),
      parts.map((part) => part.element),
    );
  const element = h(
    "div",
    {},
    h("h1", { class: "unseen" }, "Matrix"),
    strip("Cases", filters),
    strip("Status", statuses),
    strip("Devices", devices),
    found,
    holder,
  );
  return { element, update };
}
