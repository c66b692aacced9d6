// Error against the size of the input: a line for each device, and dashes for the bounds.
//
// A line is the largest error in each binade of the first operand, and breaks where there was no
// error or nothing was judged. The bound is the one at the very input that had that error, so that
// an absolute or inherited bound can be shown in ulps. Both axes are compressed at their far ends.
import { h, refill, svg } from "./dom.js";
import { ulpText } from "./numbers.js";

/**
 * @typedef {object} Series
 * @property {number} column
 * @property {string} contract
 * @property {number} exponent the first step covers `width` binades from 2^exponent
 * @property {number} width
 * @property {number[]} errors one for each step; 0 where there was none or nothing was judged
 * @property {number | null | (number | null)[]} bound one for all steps, or for each
 * @property {[exponent: number, ulps: number][]} forbidden the worst values
 */

const MARGIN = { top: 14, right: 16, bottom: 46, left: 58 };
const ERROR_TICKS = [0, 1, 4, 0.5, 2, 16, 1e3, 1e6, 100, 1e12, 1e24, 1e38];
const POWER_TICKS = [0, 16, 64, 8, 32, 128, 256, 1024, 512, 4, 24, 12, 2, 1];
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.5-3.5h7v7h-7z",
  "M0-5l4.7 8.4h-9.4z",
  "M0-5l5 5-5 5-5-5z",
  "M0 5l4.7-8.4h-9.4z",
  "M-1.6-4.8h3.2v3.2h3.2v3.2h-3.2v3.2h-3.2v-3.2h-3.2v-3.2h3.2z",
  "M5 0l-8.4 4.7v-9.4z",
];
const COLOURS = 10;
const SHAPE_SPACING = 140;

/** Errors run from half an ulp to 1e38, and a plain logarithm would flatten those that matter. */
const squeeze = (/** @type {number} */ ulps) => Math.log2(1 + Math.log2(1 + ulps));

/** Most inputs lie within this many binades of 1, so those get the most room. */
const NEAR_ONE = 12;
const spread = (/** @type {number} */ exponent) => Math.asinh(exponent / NEAR_ONE);

/**
 * The ticks that have room, the first ones first.
 * @param {number[]} wanted
 * @param {(tick: number) => number} place
 * @param {number} room in pixels
 */
function spaced(wanted, place, room) {
  /** @type {number[]} */
  const ticks = [];
  for (const tick of wanted) {
    if (ticks.every((other) => Math.abs(place(other) - place(tick)) > room)) ticks.push(tick);
  }
  return ticks;
}

/** @param {number} column */
const inkOf = (column) => `color: var(--series-${column % COLOURS})`;

/** @type {(column: number, x: number, y: number) => SVGElement} */
const shape = (column, x, y) =>
  svg("path", {
    class: "shape",
    d: SHAPES[column % SHAPES.length],
    transform: `translate(${x} ${y})`,
  });

/** A device's line and shape, for a legend. @param {number} column */
export function swatch(column) {
  return svg(
    "svg",
    { class: "swatch", width: 28, height: 12, style: inkOf(column), "aria-hidden": "true" },
    svg("path", { class: "line", d: "M0 6h28" }),
    shape(column, 14, 6),
  );
}

/** @type {(series: Series, step: number) => number | null} */
const boundAt = ({ bound }, step) => (Array.isArray(bound) ? (bound[step] ?? null) : bound);

/**
 * The error and bound at an exponent, if there was an error.
 * @param {Series} series
 * @param {number} exponent
 */
export function readingAt(series, exponent) {
  const step = Math.floor((exponent - series.exponent) / series.width);
  return series.errors[step] ? { error: series.errors[step], bound: boundAt(series, step) } : null;
}

/**
 * @param {Series[]} all
 * @param {number} width
 * @param {number} height
 */
function scalesOf(all, width, height) {
  const low = Math.min(...all.map((series) => series.exponent));
  const high = Math.max(
    ...all.map((series) => series.exponent + series.errors.length * series.width),
  );
  const values = all.flatMap((series) =>
    series.errors.flatMap((error, step) => [error, boundAt(series, step) ?? 0]),
  );
  const top = 1.08 * squeeze(values.reduce((a, b) => Math.max(a, b), 1));
  const across = (width - MARGIN.left - MARGIN.right) / (spread(high) - spread(low));
  const up = height - MARGIN.top - MARGIN.bottom;
  return {
    low,
    high,
    x: (/** @type {number} */ exponent) => MARGIN.left + (spread(exponent) - spread(low)) * across,
    y: (/** @type {number} */ ulps) => MARGIN.top + up * (1 - Math.min(squeeze(ulps) / top, 1)),
    exponentAt: (/** @type {number} */ x) =>
      NEAR_ONE * Math.sinh(spread(low) + (x - MARGIN.left) / across),
  };
}

/** @typedef {ReturnType<typeof scalesOf>} Scales */

/** @param {Scales} scales */
function axes({ low, high, x, y }) {
  const ticks = spaced(
    ERROR_TICKS.filter((tick) => y(tick) > MARGIN.top),
    y,
    17,
  );
  const parts = ticks.flatMap((tick) => [
    svg("path", { class: "rule", d: `M${x(low)} ${y(tick)}H${x(high)}` }),
    svg(
      "text",
      { x: x(low) - 8, y: y(tick) + 4, "text-anchor": "end" },
      ulpText(tick).replace(".0e", "e"),
    ),
  ]);
  const powers = POWER_TICKS.flatMap((power) => [power, -power]).filter(
    (power) => power >= low && power <= high,
  );
  for (const power of spaced([...powers, low, high], x, 46)) {
    const label = power
      ? ["2", svg("tspan", { dy: -5, "font-size": "0.8em" }, String(power).replace("-", "−"))]
      : "1";
    parts.push(
      svg("path", { class: "rule", d: `M${x(power)} ${y(0)}v5` }),
      svg("text", { x: x(power), y: y(0) + 21, "text-anchor": "middle" }, label),
    );
  }
  const middle = (MARGIN.top + y(0)) / 2;
  return svg(
    "g",
    { class: "axes" },
    parts,
    svg(
      "text",
      { x: (x(low) + x(high)) / 2, y: y(0) + 41, "text-anchor": "middle" },
      "size of the first operand",
    ),
    svg(
      "text",
      { transform: `translate(12 ${middle}) rotate(-90)`, "text-anchor": "middle" },
      "largest error in ulps",
    ),
  );
}

/**
 * Steps, broken where there is no value.
 * @param {Series} series
 * @param {Scales} scales
 * @param {(step: number) => number | null} valueAt
 */
function stepPath({ errors, exponent, width }, { x, y }, valueAt) {
  const moves = errors.map((error, step) => {
    const value = error ? valueAt(step) : null;
    if (value === null) return "";
    const isJoined = errors[step - 1] && valueAt(step - 1) !== null;
    const start = isJoined ? "V" : `M${x(exponent + step * width).toFixed(1)} `;
    return `${start}${y(value).toFixed(1)}H${x(exponent + (step + 1) * width).toFixed(1)}`;
  });
  return moves.join("");
}

/**
 * @param {Series} series
 * @param {Scales} scales
 * @param {number} phase from 0 to 1, so that the shapes of lines that coincide do not
 */
function seriesLines(series, scales, phase) {
  const { column, errors, exponent, width } = series;
  const { x, y } = scales;
  /** @param {number} step */
  const middle = (step) => x(exponent + (step + 0.5) * width);
  /** @param {number} step */
  const stretch = (step) => Math.floor(middle(step) / SHAPE_SPACING + phase);
  const peak = errors.indexOf(Math.max(...errors));
  const shapes = errors.map(
    (error, step) =>
      error > 0 &&
      (step === peak || stretch(step) !== stretch(step - 1)) &&
      shape(column, middle(step), y(error)),
  );
  const crosses = series.forbidden
    .filter(([power]) => power >= scales.low && power <= scales.high)
    .map(([power, ulps]) =>
      svg("path", { class: "forbidden", d: `M${x(power) - 5} ${y(ulps) - 5}l10 10m0-10l-10 10` }),
    );
  return svg(
    "g",
    { class: "series", style: inkOf(column) },
    Array.isArray(series.bound) &&
      svg("path", { class: "bound", d: stepPath(series, scales, (step) => boundAt(series, step)) }),
    svg("path", { class: "line", d: stepPath(series, scales, (step) => errors[step]) }),
    shapes,
    crosses,
  );
}

/**
 * A bound that is the same for every input is one line for all who share it.
 * @param {Series[]} all
 * @param {Scales} scales
 */
function levelBounds(all, { low, high, x, y }) {
  /** @type {Map<number, Set<string>>} */
  const levels = new Map();
  for (const { bound, contract } of all) {
    if (typeof bound === "number")
      levels.set(bound, (levels.get(bound) ?? new Set()).add(contract));
  }
  return [...levels]
    .sort(([a], [b]) => a - b)
    .map(([level, contracts], index) => {
      // Labels change sides, so that those of close levels stay apart.
      const place = index % 2 === 0 ? { x: x(low) + 6 } : { x: x(high) - 4, "text-anchor": "end" };
      return svg(
        "g",
        { class: "level" },
        svg("path", { class: "bound", d: `M${x(low)} ${y(level)}H${x(high)}` }),
        svg(
          "text",
          { ...place, y: y(level) - 6 },
          `${[...contracts].join(", ")} bound: ${ulpText(level)} ulp`,
        ),
      );
    });
}

/**
 * @param {string} label
 * @param {Series[]} all at least one
 * @param {(exponent: number | null) => void} onPoint told where the pointer or the arrows are
 */
export function plot(label, all, onPoint) {
  const stride = all[0].width;
  const cursor = svg("rect", { class: "cursor" });
  let scales = scalesOf(all, 600, 300);
  /** @type {number | null} */
  let pointed = null;

  /** @param {number | null} exponent */
  const point = (exponent) => {
    const { low, high, x, y } = scales;
    pointed = exponent === null ? null : Math.max(low, Math.min(exponent, high - stride));
    if (pointed !== null) pointed = low + Math.floor((pointed - low) / stride) * stride;
    const box = {
      x: x(pointed ?? low),
      y: MARGIN.top,
      width: pointed === null ? 0 : x(pointed + stride) - x(pointed),
      height: y(0) - MARGIN.top,
    };
    for (const [name, value] of Object.entries(box)) cursor.setAttribute(name, String(value));
    onPoint(pointed);
  };

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!steps || event.altKey || event.metaKey) return;
    event.preventDefault();
    point((pointed ?? 0) + steps * stride);
  };

  /** @type {HTMLElement} */
  const element = h("div", {
    class: "plot",
    tabindex: 0,
    role: "group",
    "aria-label": `${label}. The left and right arrows read it.`,
    onkeydown,
    onpointermove: (event) =>
      point(scales.exponentAt(event.clientX - element.getBoundingClientRect().left)),
    onpointerleave: () => point(null),
    onblur: () => point(null),
  });
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = element;
    if (!width) return;
    scales = scalesOf(all, width, height);
    const lines = all.map((series, index) => seriesLines(series, scales, index / all.length));
    refill(
      element,
      svg(
        "svg",
        { width, height, "aria-hidden": "true" },
        axes(scales),
        cursor,
        levelBounds(all, scales),
        lines,
      ),
    );
  }).observe(element);
  return element;
}
