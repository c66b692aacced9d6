// Filters that show and change one choice of the address.
import { choose, chosen, chosenList } from "./address.js";
import { distinct } from "./data.js";
import { h } from "./dom.js";

/** @typedef {{element: HTMLElement, update: () => void}} Part `update` follows the address */

/**
 * @param {string} hint
 * @returns {Part}
 */
export function searchBox(hint) {
  const element = h("input", {
    type: "search",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
    placeholder: hint,
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => choose({ q: element.value }, "replace"),
  });
  const update = () => {
    if (element.value !== chosen("q")) element.value = chosen("q");
  };
  return { element, update };
}

/** A test for names that hold every word of the search. */
export function searchTest() {
  const words = chosen("q").toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ name) => words.every((word) => name.includes(word));
}

/**
 * @param {string} key
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {() => string} [current]
 * @returns {Part}
 */
export function menu(key, label, options, current = () => chosen(key)) {
  const element = h(
    "select",
    { "aria-label": label, onchange: () => choose({ [key]: element.value }) },
    options.map(([value, text]) => h("option", { value }, text)),
  );
  const update = () => {
    const value = current();
    // An address from another report may name what this one lacks.
    if (![...element.options].some((option) => option.value === value))
      element.append(h("option", { value }, value));
    element.value = value;
  };
  return { element, update };
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string[]} values
 */
export function menuOfAll(key, label, values) {
  const sorted = distinct(values)
    .filter(Boolean)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  /** @type {[string, string][]} */
  const options = sorted.map((value) => [value, value]);
  return menu(key, label, [["", `All ${key}s`], ...options]);
}

/**
 * A button that puts a value into a list of choices, or takes it out.
 * @param {string} key
 * @param {string} value
 * @param {...(Node | string)} label
 * @returns {Part}
 */
export function toggle(key, value, ...label) {
  const onclick = () => {
    const list = chosenList(key);
    const changed = list.includes(value) ? list.filter((each) => each !== value) : [...list, value];
    choose({ [key]: changed.join(",") });
  };
  const element = h("button", { class: "chip", onclick }, ...label);
  const update = () =>
    element.setAttribute("aria-pressed", String(chosenList(key).includes(value)));
  return { element, update };
}
