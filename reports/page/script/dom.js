// Elements are built from nodes and text, never from markup, so a driver's text is never run.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Props */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Props} props attributes, and listeners under "onEVENT"; false leaves one out
 * @param {(Child | Child[])[]} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Props} props
 * @param {...(Child | Child[])} children
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Props} props
 * @param {...(Child | Child[])} children
 */
export function svg(tag, props = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function section(title, ...children) {
  return h("section", {}, h("h2", {}, title), ...children);
}

/**
 * A list of terms and their values, without those that have none.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const rows = pairs.flatMap(([term, value]) =>
    value ? [h("dt", {}, term), h("dd", {}, value)] : [],
  );
  return h("dl", { class: "facts" }, rows);
}

/**
 * Text as it is, with a button that copies it.
 * @param {string} label
 * @param {string} text
 * @param {string} [kind]
 */
export function codeBlock(label, text, kind = "") {
  const code = h("pre", { tabindex: 0, role: "region", "aria-label": label }, text);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
  };
  const button = h("button", { "aria-label": `Copy: ${label}`, onclick: copy }, "Copy");
  return h("div", { class: `code ${kind}` }, h("header", {}, h("h3", {}, label), button), code);
}
