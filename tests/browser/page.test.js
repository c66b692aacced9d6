// The page of a made-up run, driven as a reader would.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import { addressOf, launch, report, texts, visit } from "./browser.js";
import { device, end, largeRun, result, writeJournal } from "./journals.js";

const [CL, HIP, VK] = ["opencl-one", "hip-gfx906", "vulkan-two"];
const HOSTILE = `=1+1 </script><!--<img src=x onerror=alert(1)> /* script */ &amp; \u001b[31m`;
const HOSTILE_SHOWN = HOSTILE.replace("\u001b", "\\x1b");
const example = {
  what: "sin(0x1.8p+1)",
  inputs: "bits:0x40400000",
  got: "0x1p-3",
  exact: "0x1.210386db6d55b4f1c8...p-3",
  allowed: "[0x1.21038p-3, 0x1.21038ep-3]",
  bound: "4 ulp",
  clause: "Clause 7",
  ulp: 9,
};
const noDoubles = { reason: "f64: shaderFloat64 is not supported" };
/** @type {(ulp: number[], bound: unknown) => object} */
const errors = (ulp, bound) => ({
  max_ulp: Math.max(...ulp),
  largest: example,
  binades: { exponent: -1, width: 1, ulp, bound },
});

writeJournal("every", [
  device(CL, { name: HOSTILE }),
  device(HIP, { compile_only: true }),
  device(VK),
  { record: "plan", device: VK, cases: ["slice.pad.i32.empty"] },
  result(CL, "atomic.add.i8.viacas", "pass", { emulated: true }),
  result(CL, "math.cos.f64.v1", "pass", { expected: "fail" }),
  result(CL, "math.sin.f32.v1", "pass", { ...errors([0.5, 1, 2], 4) }),
  result(CL, "math.sin.f32.v4", "fail", {
    reason: HOSTILE,
    worst: [example],
    log: HOSTILE,
    kernel: "shared\nfirst\n",
    again: "gpuconform run -t again",
    repro: "gpuconform repro -t it",
  }),
  result(CL, "math.sin.f64.v1", "pass"),
  result(CL, "reduce.sum.f32.tree", "timeout", { expected: "timeout", kernel: "shared\nsecond\n" }),
  result(CL, "slice.pad.i32.empty", "pass"),
  result(HIP, "atomic.add.i8.viacas", "compiled"),
  result(HIP, "math.sin.f32.v1", "compiled"),
  result(VK, "atomic.add.i8.viacas", "pass", { emulated: true }),
  result(VK, "math.cos.f64.v1", "skip", noDoubles),
  result(VK, "math.sin.f32.v1", "pass", {
    deviates: 2,
    deviating: [example],
    ...errors([8, 0, 9], [16, null, 32]),
  }),
  result(VK, "math.sin.f32.v4", "pass"),
  result(VK, "math.sin.f64.v1", "skip", noDoubles),
  result(VK, "reduce.sum.f32.tree", "error", { reason: "it did not build" }),
  { record: "fault", name: HOSTILE, status: "error", reason: HOSTILE, log: HOSTILE },
  end,
]);
const folder = report("every");
const browser = await launch();
after(() => browser.close());

/** @typedef {import("playwright-core").Page} Page */
/** @type {(choices: string, use: (page: Page) => Promise<void>, options?: object) => Promise<void>} */
const open = (choices, use, options) => visit(browser, addressOf(folder, choices), use, options);
/** @param {Page} page */
const rowsOf = (page) => texts(page.locator("[role=grid] th[scope=row]"));
/** @param {Page} page */
const focused = (page) => page.locator(":focus").getAttribute("aria-label");
const VIEWS = [
  "",
  "view=matrix",
  "view=accuracy",
  "view=gaps&backend=opencl",
  `case=math.sin.f32.v4&on=${CL}`,
];

test("it opens on each device's support, correctness and changes", () =>
  open("", async (page) => {
    assert.deepEqual(await texts(page.locator("h1")), [
      "Since the baseline: 1 new failure, 1 fixed. 1 failure on 1 device with no baseline",
    ]);
    assert.deepEqual(await texts(page.getByRole("alert")), [
      "This run is incomplete: 1 planned result did not arrive.",
    ]);
    assert.deepEqual(await texts(page.locator(".figure")), [
      "100% compiled 2 of 2 cases",
      "– nothing ran a compile-only target",
      "85.7% natively supported 6 of 7 cases",
      "66.7% correct 4 within the contract",
      "50.0% natively supported 3 of 6 cases",
      "66.7% correct 2 within the contract",
    ]);
    const card = page.getByRole("article", { name: CL });
    assert.deepEqual(await texts(card.locator("footer a")), [
      "1 new failure",
      "1 fixed",
      "1 known failure",
    ]);
    await card.getByRole("link", { name: "1 fixed" }).click();
    assert.deepEqual(await rowsOf(page), ["cos f64 v1"]);
  }));

test("a weak pass has its own mark, and says why it is weak", () => {
  writeJournal("weak", [
    device(VK),
    result(VK, "math.add.f32.v1", "pass"),
    result(VK, "math.add.f64.v1", "pass", { loose_bits: 24 }),
    result(VK, "math.pow.f32.v1", "pass", { undefined: 3000 }),
    end,
  ]);
  return visit(browser, addressOf(report("weak")), async (page) => {
    assert.deepEqual(await texts(page.locator("h1")), [
      "Nothing went wrong, but the contract promises little in 2 cases",
    ]);
    await page.getByRole("link", { name: /weak pass 2/ }).click();
    assert.deepEqual(await rowsOf(page), ["add f64 v1", "pow f32 v1"]);
    await page.locator("td .sign.weak").first().click();
    assert.match((await texts(page.locator(".verdict")))[0], /only about 24 bits of a result/);
  });
});

test("every kind of cell has a sign and a name of its own", () =>
  open("view=matrix", async (page) => {
    const signs = await page
      .locator("td .sign")
      .evaluateAll((all) => all.map((sign) => [sign.textContent, sign.ariaLabel]));
    assert.equal(new Set(signs.map(([sign]) => sign)).size, 9);
    assert.equal(new Set(signs.map(([, name]) => name)).size, 9);
  }));

test("filters narrow the matrix, and its address brings them back", () =>
  open("", async (page) => {
    await page.getByRole("link", { name: "Matrix" }).click();
    await page.getByRole("button", { name: "Only where devices differ" }).click();
    assert.deepEqual(await rowsOf(page), [
      "cos f64 v1",
      "sin f32 2 cases",
      "v1",
      "v4",
      "sin f64 v1",
      "sum f32 tree",
    ]);
    await page.getByLabel("Suite").selectOption("math");
    await page.keyboard.type("/SIN");
    assert.deepEqual(await rowsOf(page), ["sin f32 2 cases", "v1", "v4", "sin f64 v1"]);
    await page.getByLabel("Type", { exact: true }).selectOption("f32");
    await page
      .getByRole("group", { name: "Status" })
      .getByRole("button", { name: /^wrong/ })
      .click();
    assert.deepEqual(await rowsOf(page), ["sin f32 v4"]);

    await visit(browser, page.url(), async (shared) => {
      assert.deepEqual(await rowsOf(shared), ["sin f32 v4"]);
      assert.equal(await shared.getByLabel("Search").inputValue(), "SIN");
      assert.equal(await shared.locator('[aria-pressed="true"]').count(), 2);
    });
    await page.goBack();
    await page.getByText("2 of 7 cases").waitFor();
    await page.getByRole("group", { name: "Devices" }).getByRole("button", { name: VK }).click();
    await page.getByText("No case passes these filters.").waitFor();
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await page.getByText("7 of 7 cases").waitFor();
  }));

test("the keyboard alone reaches a cell, opens it and comes back", () =>
  open("view=matrix&q=sin", async (page) => {
    await page.getByRole("link", { name: "Clear the filters" }).press("Tab");
    await page.keyboard.press("Enter");
    assert.deepEqual(await rowsOf(page), ["sin f32 2 cases", "sin f64 v1"]);
    for (const key of ["Enter", "ArrowDown", "ArrowDown", "End", "ArrowLeft", "Enter"])
      await page.keyboard.press(key);
    assert.deepEqual(await texts(page.locator("dialog > header h2")), ["math.sin.f32.v4"]);
    assert.match(page.url(), /q=sin&case=math.sin.f32.v4&on=opencl-one$/);
    await page.keyboard.press("Escape");
    await page.waitForURL(/q=sin$/);
    assert.equal(await focused(page), `math.sin.f32.v4 on ${CL}: wrong, new`);
  }));

test("a cell opens to the worst of its cases, with all the evidence", () =>
  open(
    "view=matrix",
    async (page) => {
      await page.getByRole("button", { name: `on ${CL}: 1 wrong, 1 correct` }).click();
      assert.deepEqual(await texts(page.locator(".example tbody tr")), [
        "input 3 0x1.8p+1",
        "got 0.125 0x1p-3",
        "exact 0.141120008059… 0x1.210386db6d55b4f1c8...p-3",
        "allowed [0.14111996, 0.14112006] [0x1.21038p-3, 0x1.21038ep-3]",
      ]);
      assert.deepEqual(await texts(page.locator(".clause")), ["Clause Clause 7"]);
      assert.deepEqual(await page.locator("dialog pre").allTextContents(), [
        "gpuconform run -t again",
        "gpuconform repro -t it",
        HOSTILE_SHOWN,
        "shared\nfirst\n",
      ]);
      await page.getByRole("button", { name: "Copy: Run it again" }).click();
      assert.equal(
        await page.evaluate(() => navigator.clipboard.readText()),
        "gpuconform run -t again",
      );

      await page.mouse.click(20, 400);
      await page.getByRole("button", { name: `on ${CL}: crashed or hung` }).click();
      assert.deepEqual(await page.locator("dialog pre").allTextContents(), [
        String.raw`gpuconform run -d '^opencl-one$' -t '^reduce\.sum\.f32\.tree$' --seed 1 --depth quick`,
        String.raw`gpuconform repro . -d '^opencl-one$' -t '^reduce\.sum\.f32\.tree$' -o repro`,
        "shared\nsecond\n",
      ]);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("the plot draws each device and bound where its figures say", () =>
  open("view=accuracy", async (page) => {
    await page.locator(".level").waitFor({ state: "attached" });
    const top = async (/** @type {string} */ selector) =>
      page.locator(selector).evaluate((/** @type {SVGPathElement} */ path) => path.getBBox().y);
    // From the top: 32 allowed and 9 found on one device, then 4 allowed and 2 found on the other.
    const heights = [
      await top(".series .bound"),
      await top(".series >> nth=1 >> .line"),
      await top(".level .bound"),
      await top(".series >> nth=0 >> .line"),
    ];
    assert.deepEqual(
      heights,
      [...new Set(heights)].sort((a, b) => a - b),
    );
    assert.equal(await page.locator(".forbidden").count(), 1);
    await page.locator(".plot").hover({ position: { x: 1100, y: 100 } });
    assert.deepEqual(await texts(page.locator(".legend td:nth-child(3)")), [
      "2 ulp of 4 allowed",
      "9 ulp of 32 allowed",
    ]);
    assert.deepEqual(await texts(page.getByRole("row", { name: "sin f32" }).locator("td")), [
      "c",
      "✕ 2 ulp of 4 ulp",
      "≈ 9 ulp of 4 ulp",
    ]);
  }));

test("a backend's page has its gaps, the largest first, and each leads to its cases", () =>
  open("", async (page) => {
    await page.getByRole("link", { name: "vulkan gaps" }).click();
    assert.deepEqual(await texts(page.locator(".gaps h3 a")), [
      "no f64: 2 cases",
      "legal but deviating in math: 1 case",
      "build or API errors in reduce: 1 case",
    ]);
    await page.getByRole("link", { name: "no f64" }).click();
    assert.deepEqual(await rowsOf(page), ["cos f64 v1", "sin f64 v1"]);
  }));

test("a driver's text stays text, and no page is wider than a phone", async () => {
  for (const view of VIEWS) {
    await open(
      view,
      async (page) => {
        assert.equal(await page.locator("img").count(), 0);
        const hasDriverText = !/matrix|accuracy/.test(view);
        assert.equal(
          (await page.locator("body").innerText()).includes(HOSTILE_SHOWN),
          hasDriverText,
          view,
        );
        const overflows = await page
          .locator("html, dialog")
          .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
        assert.deepEqual(overflows, [0, 0], view);
      },
      { viewport: { width: 340, height: 640 } },
    );
  }
});

test("it follows the reader's light or dark, and can be switched", async () => {
  /** @param {Page} page */
  const isDark = (page) =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
  for (const colorScheme of ["light", "dark"]) {
    await open(
      "",
      async (page) => {
        assert.equal(await isDark(page), colorScheme === "dark");
        await page.getByRole("button", { name: "light and dark" }).click();
        assert.equal(await isDark(page), colorScheme === "light");
      },
      { colorScheme },
    );
  }
});

test("an address from another report is answered", () =>
  open("view=matrix&suite=gone&case=%3Cb%3E&on=nobody", async (page) => {
    assert.deepEqual(await texts(page.locator(".empty")), [
      "No case passes these filters.",
      "This report has no such case on such a device.",
    ]);
  }));

test("without its script it shows the gaps as text", () =>
  open(
    "",
    async (page) => assert.match(await page.locator("body").innerText(), /no f64: 2 cases/),
    { javaScriptEnabled: false },
  ));

test("a run with no results says so on every page", () => {
  writeJournal("empty", [end]);
  return visit(browser, addressOf(report("empty")), async (page) => {
    assert.deepEqual(await texts(page.locator("h1")), ["Nothing ran"]);
    await page.getByRole("link", { name: "Matrix" }).click();
    await page.getByText("0 of 0 cases").waitFor();
    await page.getByRole("link", { name: "Accuracy" }).click();
    await page.getByText("No math case ran.").waitFor();
  });
});

test("rows come as the reader nears them", () => {
  writeJournal("long", largeRun(1, 2500));
  return visit(browser, addressOf(report("long"), "view=matrix"), async (page) => {
    const rows = page.locator("th[scope=row]");
    assert.ok((await rows.count()) < 250);
    await rows.first().getByRole("button").focus();
    for (let i = 0; i < 25; i++) await page.keyboard.press("PageDown");
    assert.equal(await rows.count(), 250);
  });
});

test("details that would swell the file are left out, the known ones first, and it says so", () => {
  const failures = Array.from({ length: 1500 }, (_, i) =>
    result(CL, `args.op${String(i).padStart(4, "0")}.u8`, "error", {
      log: `${i} ${"x".repeat(15000)}`,
      expected: i < 1499 ? "error" : "pass",
    }),
  );
  writeJournal("swollen", [device(CL), ...failures, end]);
  const swollen = report("swollen");
  assert.ok(statSync(`${swollen}/report.html`).size < 20e6);
  return visit(browser, addressOf(swollen, `case=args.op1499.u8&on=${CL}`), async (page) => {
    assert.match(await page.getByRole("region", { name: "Log" }).innerText(), /^1499 x/);
    assert.match(
      await page.locator(".left-out").innerText(),
      /leaves out the details of \d+ results/,
    );
    await page.goto(addressOf(swollen, `case=args.op1498.u8&on=${CL}`));
    await page.getByText("Its details were left out").waitFor();
  });
});
