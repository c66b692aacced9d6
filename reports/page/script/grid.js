// A long table of devices. It is one stop for Tab, arrows move within it, and its rows are made as
// the reader nears them.
import { run } from "./data.js";
import { h } from "./dom.js";

const ROWS_AT_ONCE = 40;
/** Up to so many leave room in a cell for words. */
const FEW_DEVICES = 6;

/** @type {Record<string, [rows: number, cells: number] | undefined>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** @param {number} column */
export function deviceHeading(column) {
  const { id, backend, name } = run.columns[column].about;
  const prefix = id.startsWith(`${backend}-`) ? `${backend}-` : "";
  return h("th", { scope: "col", title: name }, h("small", {}, prefix), id.slice(prefix.length));
}

/** @type {<T>(items: T[], index: number) => T} */
const nearest = (items, index) => items[Math.max(0, Math.min(index, items.length - 1))];

/**
 * @param {string} label
 * @param {string} corner
 * @param {number[]} columns
 * @param {Iterator<HTMLTableRowElement>} rows whose buttons have a tabindex of -1
 */
export function grid(label, corner, columns, rows) {
  const body = h("tbody");
  const more = h("button", { class: "more", onclick: () => grow() }, "Show more");
  const grow = () => {
    for (let i = 0; i < ROWS_AT_ONCE; i++) {
      const row = rows.next();
      if (row.done) return more.remove();
      body.append(row.value);
    }
  };

  /** @param {FocusEvent & {target: HTMLElement}} event */
  const onfocusin = ({ target }) => {
    body.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    target.tabIndex = 0;
  };

  /** @param {KeyboardEvent & {target: HTMLElement}} event */
  const onkeydown = (event) => {
    const move = MOVES[event.key];
    const row = event.target.closest("tr");
    if (!move || !row || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (row.sectionRowIndex + 20 > body.rows.length) grow();
    const stops = [...body.rows].filter((each) => !each.classList.contains("heading"));
    const next = nearest(stops, stops.indexOf(row) + move[0]);
    const place = event.target.closest("td")?.cellIndex ?? 0;
    nearest([...next.cells], place + move[1])
      .querySelector("button")
      ?.focus();
  };

  const head = h(
    "thead",
    {},
    h("tr", {}, h("th", { scope: "col" }, corner), columns.map(deviceHeading)),
  );
  const table = h("table", { role: "grid", "aria-label": label, onfocusin, onkeydown }, head, body);
  const element = h(
    "div",
    { class: `sheet tall${columns.length <= FEW_DEVICES ? " roomy" : ""}` },
    table,
    more,
  );
  grow();
  body.querySelector("button")?.setAttribute("tabindex", "0");
  new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && grow(), {
    root: element,
    rootMargin: "300px",
  }).observe(more);
  return element;
}
