// What a cell can show, and the counts of it. Each mark has a sign as well as a colour.
import { everyColumn, hasBaseline, isEmulatedAt, markAt, run, baselineVerdictAt } from "./data.js";
import { h } from "./dom.js";

/** By the names in matrix.c. @type {Record<string, [sign: string, label: string, meaning: string]>} */
const LOOKS = {
  crashed: ["↯", "crashed or hung", "The driver died or made no progress in this case."],
  wrong: ["✕", "wrong", "A value that the API forbids, an unwritten output or a stray write."],
  error: ["!", "did not build or run", "A supported kernel did not build, or an API call failed."],
  deviating: [
    "≈",
    "legal but deviating",
    "Allowed by this API, but not what portable code expects.",
  ],
  weak: ["?", "weak pass", "Every judged value is allowed, but the contract promises little here."],
  emulated: [
    "e",
    "correct but emulated",
    "Correct, but gpuconform built it from other operations.",
  ],
  right: ["✓", "correct", "Every judged value is allowed."],
  compiled: ["c", "compiled only", "It was built, and nothing ran."],
  unsupported: ["–", "not on this device", "The API has what it needs, but this device does not."],
  "not in api": [
    "∅",
    "not in the API",
    "The API has no such operation, or promises nothing for it.",
  ],
  "turned off": ["○", "left out by the user", "The run was told to do without what it needs."],
  untestable: [
    "□",
    "not testable by gpuconform",
    "This is a limit of gpuconform. It counts neither for nor against the device.",
  ],
  "not run": ["·", "not run", "The run has no result for this case on this device."],
};

export const marks = run.marks.map((name, index) => {
  const [sign, label, meaning] = LOOKS[name];
  return { index, name, key: name.replaceAll(" ", "-"), sign, label, meaning };
});

const [ERROR, WEAK, RIGHT, COMPILED, NOT_IN_API, UNTESTABLE, NOT_RUN] = [
  "error",
  "weak",
  "right",
  "compiled",
  "not in api",
  "untestable",
  "not run",
].map((name) => run.marks.indexOf(name));
export const MARK = { ERROR, WEAK, RIGHT, COMPILED, NOT_IN_API, UNTESTABLE, NOT_RUN };

/** For bars and legends: from correct to crashed, and then what did not run. */
export const marksInOrder = [...marks.slice(0, RIGHT + 1).reverse(), ...marks.slice(RIGHT + 1)];

/** @param {number} mark */
export const isBad = (mark) => mark <= ERROR;
/** @param {number} mark */
export const isFinding = (mark) => isBad(mark) || marks[mark].name === "deviating";
/** @param {number} mark */
export const hasRun = (mark) => mark <= RIGHT;
/** Whether the device or its API lacks what the case needs. @param {number} mark */
export const isLack = (mark) => mark > COMPILED && mark < UNTESTABLE;

/** @param {number} mark */
export function sign(mark) {
  const { key, sign, label } = marks[mark];
  return h("span", { class: `sign ${key}`, role: "img", "aria-label": label }, sign);
}

/**
 * Devices that did not run a case are left out, and one that only compiled it agrees with any that
 * built it. Devices that lack it agree, whatever the reason.
 * @param {number[]} columns
 * @param {number} row
 */
export function differs(columns, row) {
  const present = columns.map((column) => markAt(column, row)).filter((mark) => mark < UNTESTABLE);
  const seen = new Set(present.map((mark) => (isLack(mark) ? NOT_IN_API : mark)));
  if (!seen.has(NOT_IN_API) && !seen.has(ERROR)) seen.delete(COMPILED);
  return seen.size > 1;
}

/**
 * @param {number} column
 * @param {Iterable<number>} rows
 */
export function totalsOf(column, rows) {
  const totals = {
    marks: marks.map(() => 0),
    baselineVerdicts: run.baselineVerdicts.map(() => 0),
    asked: 0,
    bad: 0,
    emulated: 0,
    native: 0,
    nativeLegal: 0,
  };
  for (const row of rows) {
    const mark = markAt(column, row);
    totals.marks[mark]++;
    totals.baselineVerdicts[baselineVerdictAt(column, row)]++;
    if (mark < UNTESTABLE) totals.asked++;
    if (isBad(mark)) totals.bad++;
    if (!hasRun(mark)) continue;
    const isEmulated = isEmulatedAt(column, row);
    totals[isEmulated ? "emulated" : "native"]++;
    if (!isEmulated && !isBad(mark)) totals.nativeLegal++;
  }
  return totals;
}

export const deviceTotals = everyColumn.map((column) => totalsOf(column, run.names.keys()));

/** @param {number} column */
export function onlyCompiles(column) {
  return (
    run.columns[column].about.compile_only === true || deviceTotals[column].marks[COMPILED] > 0
  );
}

/** By the names in baseline_verdict.c. @type {Record<string, [one: string, many: string, tag: string]>} */
const BASELINE_VERDICT_WORDS = {
  "new failure": ["new failure", "new failures", "new"],
  worse: ["got worse", "got worse", "worse"],
  lost: ["no longer supported", "no longer supported", "lost"],
  flake: ["flake", "flakes", "flake"],
  fixed: ["fixed", "fixed", "fixed"],
  "known failure": ["known failure", "known failures", ""],
  "known flake": ["known flake", "known flakes", ""],
};

/** How a result compares with the baseline. A verdict that has a tag is a change. */
export const baselineVerdicts = Object.entries(BASELINE_VERDICT_WORDS).map(
  ([name, [one, many, tag]]) => ({
    index: run.baselineVerdicts.indexOf(name),
    key: name.replace(" ", "-"),
    one,
    many,
    tag,
  }),
);

/**
 * The tag for the most serious change among some rows.
 * @param {number} column
 * @param {number[]} rows
 */
export function newsTag(column, rows) {
  const news = baselineVerdicts.find(
    ({ tag, index }) => tag && rows.some((row) => baselineVerdictAt(column, row) === index),
  );
  if (!news || (news.tag === "new" && !hasBaseline(column))) return null;
  return h("span", { class: `tag ${news.key}` }, news.tag);
}

/** Each mark's share. @param {number[]} counts */
export function bar(counts) {
  const parts = marksInOrder.map(
    ({ index, key }) =>
      counts[index] > 0 && h("span", { class: key, style: `flex-grow: ${counts[index]}` }),
  );
  return h("span", { class: "bar", "aria-hidden": "true" }, parts);
}
