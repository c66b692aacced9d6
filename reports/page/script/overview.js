// The first page: a summary of each device, what has changed, and the settings of the run.
import { addressOf } from "./address.js";
import {
  detailAt,
  everyColumn,
  families,
  hasBaseline,
  idOf,
  markAt,
  run,
  baselineVerdictAt,
  suites,
  textOf,
} from "./data.js";
import { codeBlock, facts, h, section } from "./dom.js";
import { untestableSection } from "./gaps.js";
import { deviceHeading } from "./grid.js";
import {
  MARK,
  bar,
  deviceTotals,
  marksInOrder,
  onlyCompiles,
  sign,
  baselineVerdicts,
  totalsOf,
} from "./marks.js";
import { count, inDecimal, percent, plural, typesOf } from "./numbers.js";

const NEWS_SHOWN = 10;

/** @param {import("./address.js").Choices} filters */
const matrixAddress = (filters) => addressOf({ view: "matrix", ...filters });

/** @param {(totals: ReturnType<typeof totalsOf>) => number} figure */
const overDevices = (figure) => deviceTotals.reduce((sum, totals) => sum + figure(totals), 0);

/** @type {(verdict: (typeof baselineVerdicts)[number], number: number) => string} */
const baselineVerdictCount = ({ one, many }, number) =>
  `${count(number)} ${number === 1 ? one : many}`;

function headline() {
  const compared = everyColumn.filter(hasBaseline).map((column) => deviceTotals[column]);
  const news = baselineVerdicts.flatMap((verdict) => {
    const number = compared.reduce(
      (sum, totals) => sum + totals.baselineVerdicts[verdict.index],
      0,
    );
    return verdict.tag && number ? [baselineVerdictCount(verdict, number)] : [];
  });
  const bad = overDevices((totals) => totals.bad);
  const failing = deviceTotals.filter((totals) => totals.bad && !compared.includes(totals));
  const failures = failing.reduce((sum, totals) => sum + totals.bad, 0);
  const sentences = [
    news.length && `Since the baseline: ${news.join(", ")}`,
    failures &&
      `${plural(failures, "failure")} on ${plural(failing.length, "device")}${compared.length ? " with no baseline" : ""}`,
  ].filter(Boolean);
  if (sentences.length) return sentences.join(". ");
  if (run.faultCount) return plural(run.faultCount, "run error");
  if (!run.complete) return "The run is incomplete";
  if (bad) return `Nothing new since the baseline, and ${plural(bad, "known failure")}`;
  const weak = overDevices((totals) => totals.marks[MARK.WEAK]);
  if (weak)
    return `Nothing went wrong, but the contract promises little in ${plural(weak, "case")}`;
  if (overDevices((totals) => totals.native + totals.emulated)) return "Nothing went wrong";
  return overDevices((totals) => totals.marks[MARK.COMPILED])
    ? "Compiled only: nothing ran"
    : "Nothing ran";
}

/** @type {(value: string, label: string, detail: string) => HTMLElement} */
const figure = (value, label, detail) =>
  h(
    "p",
    { class: "figure" },
    h("b", {}, value),
    " ",
    h("span", {}, label),
    " ",
    h("small", {}, detail),
  );

/** @param {number} column */
function figuresOf(column) {
  const { asked, native, nativeLegal, marks } = deviceTotals[column];
  const isCompiler = onlyCompiles(column);
  const supported = isCompiler ? marks[MARK.COMPILED] : native;
  return [
    figure(
      percent(supported, asked),
      isCompiler ? "compiled" : "natively supported",
      `${count(supported)} of ${plural(asked, "case")}`,
    ),
    isCompiler || !native
      ? figure("–", "nothing ran", isCompiler ? "a compile-only target" : "as a native operation")
      : figure(
          percent(nativeLegal, native),
          "correct",
          `${count(nativeLegal)} within the contract`,
        ),
  ];
}

/** @param {number} column */
function baselineLine(column) {
  const numbers = deviceTotals[column].baselineVerdicts;
  const present = baselineVerdicts.filter(
    ({ index, tag }) => numbers[index] && (hasBaseline(column) || tag !== "new"),
  );
  const links = present.map((verdict) =>
    h(
      "a",
      {
        class: `tag ${verdict.key}`,
        href: matrixAddress({ devices: idOf(column), standing: verdict.key }),
      },
      baselineVerdictCount(verdict, numbers[verdict.index]),
    ),
  );
  const lead = !hasBaseline(column)
    ? "No baseline"
    : present.some(({ tag }) => tag)
      ? "Since the baseline"
      : "Nothing new";
  return h("footer", {}, h("span", {}, lead), links);
}

/** @param {number} column */
function deviceCard(column) {
  const { id, backend, name, driver_version } = run.columns[column].about;
  const counts = deviceTotals[column].marks;
  const key = marksInOrder.map(
    ({ index, key, label }) =>
      counts[index] > 0 &&
      h(
        "li",
        {},
        h(
          "a",
          { href: matrixAddress({ devices: id, status: key }) },
          sign(index),
          h("span", {}, label),
          h("b", {}, count(counts[index])),
        ),
      ),
  );
  const about = [name, driver_version].filter(Boolean).join(" · ");
  return h(
    "article",
    { class: "card device", "aria-label": id },
    h(
      "header",
      {},
      h("h2", {}, h("a", { href: addressOf({ view: "gaps", backend }) }, id)),
      h("p", { title: about }, about),
    ),
    h("div", { class: "figures" }, figuresOf(column)),
    bar(counts),
    h("ul", { class: "key" }, key),
    baselineLine(column),
  );
}

/**
 * The worst value or the reason. It is filled in once the page shows, as it needs the details.
 * @param {number} column
 * @param {number} row
 */
function gist(column, row) {
  const element = h("span", { class: "gist" });
  const fillIn = () => {
    const detail = detailAt(column, row);
    const [what, , got, exact] = detail?.worst?.[0] ?? [];
    const text = what ? `${what} = ${got}, exact ${exact}` : textOf(detail?.reason);
    element.textContent = element.title = inDecimal(text, typesOf(run.names[row]));
  };
  requestAnimationFrame(() => setTimeout(fillIn));
  return element;
}

/** One line for each operator, type and device, so that one bug's variants do not fill the list. */
function newsList() {
  const lines = [];
  for (const verdict of baselineVerdicts.filter(({ tag }) => tag)) {
    const columns = everyColumn.filter(
      (column) => deviceTotals[column].baselineVerdicts[verdict.index],
    );
    for (const family of families) {
      for (const column of columns) {
        const rows = family.rows.filter((row) => baselineVerdictAt(column, row) === verdict.index);
        if (rows.length) lines.push({ verdict, column, rows });
      }
    }
  }
  if (!lines.length) return null;
  const items = lines.slice(0, NEWS_SHOWN).map(({ verdict, column, rows }) => {
    const name = run.names[rows[0]];
    const isNews = verdict.tag !== "new" || hasBaseline(column);
    return h(
      "li",
      {},
      h(
        "a",
        { href: addressOf({ case: name, on: idOf(column) }) },
        sign(markAt(column, rows[0])),
        h(
          "span",
          { class: "name" },
          h("code", {}, name),
          rows.length > 1 && h("small", {}, ` and ${plural(rows.length - 1, "variant")}`),
          " ",
          isNews && h("span", { class: `tag ${verdict.key}` }, verdict.tag),
        ),
        gist(column, rows[0]),
        h("small", {}, idOf(column)),
      ),
    );
  });
  const total = lines.reduce((sum, line) => sum + line.rows.length, 0);
  return section(
    everyColumn.some(hasBaseline) ? "What is new" : "What went wrong",
    h("ul", { class: "card news" }, items),
    lines.length > NEWS_SHOWN &&
      h(
        "p",
        {},
        h("a", { href: matrixAddress({ standing: "news" }) }, `All ${count(total)} in the matrix`),
      ),
  );
}

function suiteTable() {
  const rows = suites.map((suite) => {
    const members = families
      .filter((family) => family.suite === suite)
      .flatMap((family) => family.rows);
    const cells = everyColumn.map((column) => {
      const totals = totalsOf(column, members);
      const isCompiler = onlyCompiles(column);
      const share = percent(isCompiler ? totals.marks[MARK.COMPILED] : totals.native, totals.asked);
      return h(
        "td",
        {},
        h(
          "a",
          { class: "support", href: matrixAddress({ suite, devices: idOf(column) }) },
          h(
            "span",
            {},
            totals.asked ? share : totals.marks[MARK.UNTESTABLE] ? "not testable" : "not run",
            isCompiler && h("small", {}, " compiled"),
          ),
          totals.bad > 0 && h("b", {}, `${count(totals.bad)} failed`),
          bar(totals.marks),
        ),
      );
    });
    const title = h("a", { href: matrixAddress({ suite }) }, suite);
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, title, " ", h("small", {}, count(members.length))),
      cells,
    );
  });
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, "Suite and cases"),
    everyColumn.map(deviceHeading),
  );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
  return rows.length > 0 && section("Native support by suite", h("div", { class: "sheet" }, table));
}

/** @type {(title: string, list: import("./data.js").Notice[], total?: number) => HTMLElement | false} */
const notices = (title, list, total = list.length) =>
  total > 0 &&
  section(
    title,
    h(
      "ul",
      { class: "card notices" },
      list.map(({ name, file, reason, log }) =>
        h(
          "li",
          {},
          h("b", {}, name),
          " ",
          file && h("code", {}, file),
          h("p", {}, reason),
          log && codeBlock("Log", log, "log"),
        ),
      ),
    ),
    total > list.length && h("p", {}, `${count(total - list.length)} more are in results.jsonl.`),
  );

function runFacts() {
  const { merged = [] } = run.header;
  if (merged.length > 1) {
    /** @type {[string, string][]} */
    const parts = merged.map(({ path, shard, host, started }) => [
      path,
      `shard ${shard} · ${host} · ${started}`,
    ]);
    const caution = run.header.mixed ? h("p", {}, "They did not all have the same inputs.") : null;
    return section(`Merged from ${plural(merged.length, "run")}`, facts(parts), caution);
  }
  /** @param {string} key */
  const value = (key) =>
    [run.header[key]]
      .flat()
      .filter((part) => typeof part === "string")
      .join(" ");
  /** @type {[string, string][]} */
  const pairs = ["started", "host", "depth", "seed", "shard", "baseline", "version"].map((key) => [
    key,
    value(key),
  ]);
  return section(
    "This run",
    facts([...pairs, ["command", value("command") && h("code", {}, value("command"))]]),
  );
}

export function overviewPage() {
  const cases = `${plural(run.names.length, "case")} on ${plural(run.columns.length, "device")}`;
  return h(
    "div",
    {},
    h("h1", {}, headline()),
    h(
      "p",
      { class: "lead" },
      `${cases}${typeof run.header.depth === "string" && !run.header.mixed ? `, at ${run.header.depth} depth` : ""}.`,
    ),
    h("div", { class: "devices" }, everyColumn.map(deviceCard)),
    notices("Run errors", run.faults, run.faultCount),
    newsList(),
    suiteTable(),
    untestableSection(),
    notices("Backends and drivers with no device", run.absent),
    runFacts(),
  );
}
