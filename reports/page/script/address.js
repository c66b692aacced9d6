// Everything that the reader chose is in the address, after the "#", so that it can be shared.
//
//   view, backend        "matrix", "accuracy", or "gaps" with a backend
//   q                    words that must all be in a case's name
//   suite, type          the cases to show
//   status               a list of marks, of which some device that is shown must have one
//   standing             "news" for every change, or one verdict such as "new-failure"
//   devices              the columns, as a list of ids
//   differ               1 for only the cases whose marks differ
//   plot                 a function and a type, such as "tanh.f32"
//   case, on             the open case and its device

/** @typedef {Record<string, string>} Choices an empty value is no choice */

/** @param {string} key */
export function chosen(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
}

/** @param {string} key */
export function chosenList(key) {
  return chosen(key).split(",").filter(Boolean);
}

/** The address of just these choices. @param {Choices} choices */
export function addressOf(choices) {
  const pairs = Object.entries(choices).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs).toString().replaceAll("%2C", ",")}`;
}

/** The present address with some choices changed. @param {Choices} changes */
export function addressWith(changes) {
  return addressOf({
    ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
    ...changes,
  });
}

/**
 * @param {Choices} changes
 * @param {"push" | "replace"} [step] whether Back undoes it
 */
export function choose(changes, step = "push") {
  // Unlike a new location, this does not scroll.
  history[step === "push" ? "pushState" : "replaceState"](null, "", addressWith(changes));
  dispatchEvent(new Event("hashchange"));
}
