// The frame around every page, and which page the address asks for.
import { accuracyPage } from "./accuracy.js";
import { addressOf, addressWith, chosen } from "./address.js";
import { backends, run } from "./data.js";
import { h, refill } from "./dom.js";
import { drawer } from "./drawer.js";
import { gapsPage } from "./gaps.js";
import { matrixPage } from "./matrix.js";
import { count, plural } from "./numbers.js";
import { overviewPage } from "./overview.js";

/** @param {HTMLElement} element */
const fixedPage = (element) => ({ element, update() {} });

const pages = [
  { title: "Overview", view: "", backend: "", make: () => fixedPage(overviewPage()) },
  { title: "Matrix", view: "matrix", backend: "", make: matrixPage },
  { title: "Accuracy", view: "accuracy", backend: "", make: accuracyPage },
  ...backends.map((backend) => ({
    title: `${backend} gaps`,
    view: "gaps",
    backend,
    make: () => fixedPage(gapsPage(backend)),
  })),
].map((page) => ({
  ...page,
  link: h("a", { href: addressOf({ view: page.view, backend: page.backend }) }, page.title),
}));

function warnings() {
  const { findings, others, plots } = run.leftOut;
  const missing = run.unrun
    ? `${plural(run.unrun, "planned result")} did not arrive`
    : "its journal has no end";
  const cuts = [
    findings && `the details of ${count(findings)} results that went wrong, deviate or changed`,
    plots && plural(plots, "plot"),
    others && `the largest errors and logs of ${count(others)} other results`,
  ].filter(Boolean);
  return {
    incomplete:
      !run.complete &&
      h(
        "p",
        { class: "warning", role: "alert" },
        h("b", {}, "This run is incomplete: "),
        `${missing}.`,
      ),
    leftOut:
      cuts.length > 0 &&
      h(
        "p",
        { class: "left-out" },
        `To stay small, this file leaves out ${cuts.join("; ")}. Every result is counted, and results.jsonl has them in full.`,
      ),
  };
}

function themeButton() {
  const root = document.documentElement;
  const onclick = () => {
    const isDark = getComputedStyle(root).colorScheme === "dark";
    root.dataset.theme = isDark ? "light" : "dark";
  };
  return h(
    "button",
    {
      class: "theme",
      title: "Light or dark",
      "aria-label": "Switch between light and dark",
      onclick,
    },
    "◐",
  );
}

function start() {
  const main = h("main", { tabindex: -1 });
  const opened = drawer();
  const { incomplete, leftOut } = warnings();
  const started = typeof run.header.started === "string" ? run.header.started : "";
  document.getElementById("plain")?.remove();
  document.body.prepend(
    h(
      "header",
      { class: "top" },
      h("b", {}, "gpuconform"),
      h(
        "nav",
        { "aria-label": "Pages" },
        pages.map((page) => page.link),
      ),
      h("small", {}, started.replace(/T(\d\d:\d\d).*Z/, " $1 UTC")),
      themeButton(),
    ),
    main,
    opened.element,
  );

  /** @type {{page: (typeof pages)[number], part: import("./controls.js").Part} | undefined} */
  let shown;
  let shownAddress = "";
  const follow = () => {
    const page =
      pages.find(({ view, backend }) => view === chosen("view") && backend === chosen("backend")) ??
      pages[0];
    if (page !== shown?.page) {
      const hadFocus = main.contains(document.activeElement);
      shown = { page, part: page.make() };
      refill(main, incomplete, shown.part.element, leftOut);
      for (const each of pages) each.link.ariaCurrent = each === page ? "page" : null;
      document.title = `${page.title} · gpuconform report`;
      scrollTo(0, 0);
      if (hadFocus) main.focus({ preventScroll: true });
    }
    // Opening a case leaves the page behind it as it is.
    const address = addressWith({ case: "", on: "" });
    if (address !== shownAddress) shown.part.update();
    shownAddress = address;
    opened.update();
  };
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => {
    /** @type {HTMLElement | null} */
    const search = main.querySelector("input[type=search]");
    if (event.key !== "/" || !search || document.activeElement === search || chosen("case")) return;
    event.preventDefault();
    search.focus();
  });
  follow();
}

start();
