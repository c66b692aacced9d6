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

/** @type {Map<string, {seconds: number, cpu: number}[]>} */
const times = new Map();
const browser = await launch();
for (let i = 0; i < TRIES; i++) {
  await visit(browser, addressOf(folder), async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    let last = { seconds: 0, cpu: 0 };
    /**
     * Notes the time since the step before, by the page's clock, once this one has been painted.
     * @type {(step: string, selector: string) => Promise<void>}
     */
    const shows = async (step, selector) => {
      await page.locator(selector).first().waitFor({ state: "attached" });
      const seconds = await page.evaluate(async () => {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        return performance.now() / 1000;
      });
      const { metrics } = await session.send("Performance.getMetrics");
      const cpu = metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN;
      times.set(step, [
        ...(times.get(step) ?? []),
        { seconds: seconds - last.seconds, cpu: cpu - last.cpu },
      ]);
      last = { seconds, cpu };
    };
    await shows("load the overview", ".gist:not(:empty)");
    await page.click("nav >> text=Matrix");
    await shows("open the matrix", ".cell");
    await page.fill("input", "math f32");
    await shows("search", ".found a");
    await page.click("td.wrong");
    await shows("open a cell", "dialog .verdict");
    await page.keyboard.press("Escape");
    await page.click("nav >> text=Accuracy");
    await shows("open a plot", ".series");
  });
}
await browser.close();

/** @param {number[]} numbers */
const median = (numbers) => numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)];
let isSlow = false;
for (const [step, tries] of times) {
  const seconds = median(tries.map((each) => each.seconds));
  const cpu = median(tries.map((each) => each.cpu));
  console.log(
    `${step.padEnd(20)}${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s of the renderer's CPU`,
  );
  isSlow ||= seconds > MOST_SECONDS;
}
process.exitCode = isSlow || size > MOST_MEGABYTES ? 1 : 0;
