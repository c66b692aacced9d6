// See tests/bench/report.sh.
import { statSync } from "node:fs";
import { addressOf, launch, report, visit } from "./browser.js";
import { largeRun, writeJournal } from "./journals.js";

const [devices, cases] = process.argv.slice(2).map(Number);
const [MOST_SECONDS, MOST_MEGABYTES, TRIES] = [2, 20, 5];

writeJournal("large", largeRun(devices, cases));
const folder = report("large");
/** @param {string} file */
const megabytes = (file) => statSync(file).size / 1e6;
const size = megabytes(`${folder}/report.html`);
console.log(
  `${devices} devices of ${cases} cases: ${megabytes("large/results.jsonl").toFixed(0)} MB of journal, ${size.toFixed(1)} MB of page`,
);

/** @type {Map<string, number[]>} */
const times = new Map();
const browser = await launch();
for (let i = 0; i < TRIES; i++) {
  await visit(browser, addressOf(folder), async (page) => {
    let last = 0;
    /**
     * Notes the time since the step before, by the page's clock, once this one has been painted.
     * @type {(step: string, selector: string) => Promise<void>}
     */
    const shows = async (step, selector) => {
      await page.locator(selector).first().waitFor({ state: "attached" });
      const now = await page.evaluate(async () => {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        return performance.now();
      });
      times.set(step, [...(times.get(step) ?? []), (now - last) / 1000]);
      last = now;
    };
    await shows("load the overview", ".gist:not(:empty)");
    await page.click("nav >> text=Matrix");
    await shows("open the matrix", ".cell");
    await page.fill("input", "math f32");
    await shows("search", "text=Clear the filters");
    await page.click(".cell.wrong");
    await shows("open a cell", "dialog .verdict");
    await page.keyboard.press("Escape");
    await page.click("nav >> text=Accuracy");
    await shows("open a plot", ".series");
  });
}
await browser.close();

let isSlow = false;
for (const [step, seconds] of times) {
  const median = seconds.sort((a, b) => a - b)[Math.floor(TRIES / 2)];
  console.log(`${step.padEnd(20)}${median.toFixed(2)} s`);
  isSlow ||= median > MOST_SECONDS;
}
process.exitCode = isSlow || size > MOST_MEGABYTES ? 1 : 0;
