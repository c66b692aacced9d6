// The math functions: one's plot, and the largest errors of all.
import { choose, chosen } from "./address.js";
import { menu, menuOfAll, searchBox, searchTest } from "./controls.js";
import { detailAt, plotAt, pooled, everyColumn, idOf, markAt, run } from "./data.js";
import { h, refill } from "./dom.js";
import { grid } from "./grid.js";
import { hasRun, isBad, marks, sign } from "./marks.js";
import { firstExponent, inDecimal, ulpText } from "./numbers.js";
import { plot, readingAt, swatch } from "./plot.js";

/** @param {number[]} packed */
function unpackAccuracy([emulated, ...numbers]) {
  const peaks = everyColumn.map((column) => {
    const [worst, largest, ulps] = numbers.slice(3 * column, 3 * column + 3);
    return { column, worst, largest, ulps, mark: markAt(column, worst) };
  });
  const [, name = "", type = ""] = run.names[peaks[0].worst].split(".");
  return { key: `${name}.${type}${emulated ? ".emulated" : ""}`, name, type, emulated, peaks };
}

/** @typedef {ReturnType<typeof unpackAccuracy>} Accuracy */
/** @typedef {Accuracy["peaks"][number]} Peak */

/** @param {Peak} peak */
const plotOf = ({ column, largest }) => plotAt(column, largest);

/** @param {Peak} peak */
const boundOf = (peak) =>
  pooled(plotOf(peak)?.largest?.[5] ?? 0).replace(/^\d+\.\d{4,}/, (ulps) => ulpText(Number(ulps)));

/** @param {Accuracy} accuracy */
const titleOf = ({ name, type, emulated }) => `${name} ${type}${emulated ? ", emulated" : ""}`;

/** @param {Peak} peak */
function peakText({ largest, ulps, mark }) {
  if (!hasRun(mark)) return marks[mark].label;
  return largest < 0 ? "no figure" : `${ulpText(ulps)} ulp`;
}

/** A fault opens before a large error. @param {Peak} peak */
function openPeak({ column, worst, largest, mark }) {
  const row = largest >= 0 && markAt(column, largest) === mark ? largest : worst;
  choose({ case: run.names[row], on: idOf(column) });
}

/**
 * @param {Peak} peak
 * @returns {import("./plot.js").Series | null}
 */
function seriesOf(peak) {
  const { contract = 0, exponent = 0, width = 1, ulp = [], bound = null } = plotOf(peak) ?? {};
  if (!ulp.length) return null;
  const worst = detailAt(peak.column, peak.worst)?.worst ?? [];
  /** @type {[number, number][]} */
  const forbidden = worst.map((example) => [firstExponent(example[0]), example[7] ?? Infinity]);
  return {
    column: peak.column,
    contract: pooled(contract),
    exponent,
    width,
    errors: ulp,
    bound,
    forbidden,
  };
}

/** @param {Accuracy} accuracy */
function plotWithLegend(accuracy) {
  const peaks = accuracy.peaks.filter(({ mark }) => hasRun(mark));
  const lines = peaks.map((peak) => ({ peak, series: seriesOf(peak), reading: h("td") }));
  const drawn = lines.flatMap(({ series }) => (series ? [series] : []));
  const pointedAt = h("th", { scope: "col" });

  /** @param {number | null} exponent */
  const onPoint = (exponent) => {
    if (exponent === null) refill(pointedAt, drawn.length > 0 && "Point at the plot");
    else
      refill(
        pointedAt,
        "From 2",
        h("sup", {}, String(exponent)),
        " to 2",
        h("sup", {}, String(exponent + drawn[0].width)),
      );
    for (const { series, reading } of lines) {
      const found = series && exponent !== null ? readingAt(series, exponent) : null;
      const bound =
        found && found.bound !== null && h("small", {}, ` of ${ulpText(found.bound)} allowed`);
      refill(reading, found ? `${ulpText(found.error)} ulp` : exponent !== null && "–", bound);
    }
  };
  onPoint(null);

  const rows = lines.map(({ peak, series, reading }) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("span", { class: series ? "" : "undrawn" }, swatch(peak.column)),
        idOf(peak.column),
      ),
      h(
        "td",
        {},
        h(
          "button",
          { class: "cell", onclick: () => openPeak(peak) },
          sign(peak.mark),
          peakText(peak),
        ),
      ),
      reading,
      h("td", {}, h("code", {}, inDecimal(plotOf(peak)?.largest?.[0] ?? "", [accuracy.type]))),
      h("td", {}, boundOf(peak)),
    ),
  );
  /** @param {string} text */
  const heading = (text) => h("th", { scope: "col" }, text);
  const head = h(
    "tr",
    {},
    heading("Device"),
    heading("Largest error"),
    pointedAt,
    heading("Largest at"),
    heading("Bound there"),
  );
  const isLeftOut = run.leftOut.plots > 0 && peaks.some((peak) => peak.ulps > 0 && !plotOf(peak));
  const why = isLeftOut
    ? "This plot was left out to keep the file small. Its figures are in results.jsonl."
    : peaks.some((peak) => peak.ulps > 0)
      ? "There is no plot, as the journal has no errors by the size of a floating-point input."
      : "There is no error to plot: no finite result was measurably off.";
  return [
    drawn.length
      ? plot(`Error of ${titleOf(accuracy)} against its input`, drawn, onPoint)
      : h("p", { class: "empty" }, why),
    h("div", { class: "legend" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows))),
  ];
}

/**
 * @param {Accuracy[]} shown
 * @param {(accuracy: Accuracy) => void} onPick
 */
function* accuracyRows(shown, onPick) {
  for (const accuracy of shown) {
    const { name, type, emulated, peaks } = accuracy;
    const cells = peaks.map((peak) => {
      const bound = boundOf(peak)
        .replace(/^an absolute error of/, "absolute")
        .replace(/^the error of the/, "by");
      const props = {
        class: "cell",
        tabindex: -1,
        title: boundOf(peak),
        onclick: () => openPeak(peak),
      };
      return h(
        "td",
        { class: marks[peak.mark].key },
        h(
          "button",
          props,
          h("span", {}, sign(peak.mark), hasRun(peak.mark) && peakText(peak)),
          bound && h("small", {}, /^\d/.test(bound) ? `of ${bound}` : bound),
        ),
      );
    });
    const title = [
      h("b", {}, name),
      " ",
      h("span", { class: "type" }, type),
      " ",
      emulated > 0 && h("small", {}, "emulated"),
    ];
    yield h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("button", { tabindex: -1, onclick: () => onPick(accuracy) }, title),
      ),
      cells,
    );
  }
}

/** Faults first, then errors that a plot can show, on as many devices as possible. @param {Accuracy} accuracy */
function interestOf({ peaks, type, emulated }) {
  const drawn = peaks.filter((peak) => peak.ulps > 0.5);
  return (
    drawn.length +
    (drawn.some((peak) => isBad(peak.mark)) ? 100 : 0) +
    (type === "f32" && !emulated ? 0.5 : 0)
  );
}

/** @returns {import("./controls.js").Part} */
export function accuracyPage() {
  const all = run.accuracies.map(unpackAccuracy);
  const title = h("h1", {}, "Accuracy of the math functions");
  if (!all.length) {
    return {
      element: h("div", {}, title, h("p", { class: "card empty" }, "No math case ran.")),
      update() {},
    };
  }
  const usual = all.reduce((a, b) => (interestOf(b) > interestOf(a) ? b : a));
  const picked = () => all.find(({ key }) => key === chosen("plot")) ?? usual;
  const picker = menu(
    "plot",
    "Function to plot",
    all.map((accuracy) => [accuracy.key, titleOf(accuracy)]),
    () => picked().key,
  );
  const filters = [
    searchBox("Search functions"),
    menuOfAll(
      "type",
      "Type",
      all.map(({ type }) => type),
    ),
  ];
  const [figure, holder] = [h("div"), h("div")];
  const hint =
    "Dashes are the contract's bound, in a device's colour where it varies. A cross is a forbidden value.";
  const card = h(
    "section",
    { class: "card chart" },
    h("div", { class: "controls" }, picker.element, h("small", {}, hint)),
    figure,
  );
  /** @param {Accuracy} accuracy */
  const onPick = ({ key }) => {
    choose({ plot: key });
    card.scrollIntoView({ block: "nearest" });
  };

  let tableShown = "";
  const update = () => {
    for (const part of [picker, ...filters]) part.update();
    refill(figure, plotWithLegend(picked()));
    // Picking a function leaves the table, and so the focus, where it is.
    const [type, wanted] = [chosen("type"), `${chosen("type")} ${chosen("q")}`];
    if (wanted === tableShown) return;
    tableShown = wanted;
    const isFound = searchTest();
    const shown = all.filter(
      (accuracy) => isFound(accuracy.key) && (!type || accuracy.type === type),
    );
    refill(
      holder,
      shown.length
        ? grid("Largest errors", "Function and type", everyColumn, accuracyRows(shown, onPick))
        : h("p", { class: "card empty" }, "No function passes these filters."),
    );
  };
  const element = h(
    "div",
    {},
    title,
    h(
      "p",
      { class: "lead" },
      "The largest finite error among the judged values. A wrong NaN or infinity has no size, and shows only as ✕.",
    ),
    card,
    h(
      "section",
      {},
      h("h2", {}, "Largest errors, with their bounds"),
      h(
        "div",
        { class: "controls" },
        filters.map((part) => part.element),
      ),
      holder,
    ),
  );
  return { element, update };
}
