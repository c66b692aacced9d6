// What the tests and the benchmark share: gpuconform, and Chromium.
import { execFileSync, spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * Makes the reports of a journal, in the folder FOLDER-report, which it returns.
 * @param {string} folder
 */
export function report(folder) {
  const words = ["report", folder, "-o", `${folder}-report`];
  const { status, stderr, error } = spawnSync(`${process.env.BUILD_DIR}/gpuconform`, words, {
    stdio: ["ignore", "ignore", "pipe"],
  });
  // These say only that the run holds a failure, or no case.
  if (status !== 0 && status !== 1 && status !== 77)
    throw error ?? new Error(`report exited ${status}: ${stderr}`);
  return `${folder}-report`;
}

/** CHROMIUM names another browser than the chromium on PATH. */
export function launch() {
  const found = execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"']);
  return chromium.launch({
    executablePath: String(found).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** @type {(folder: string, choices?: string) => string} */
export const addressOf = (folder, choices = "") =>
  `${pathToFileURL(`${folder}/report.html`)}#${choices}`;

/**
 * Opens a report and gives it to `use`. Fails if the page throws, logs an error, opens an alert or
 * asks for any other file.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(browser, address, use, options) {
  const page = await browser.newPage({
    offline: true,
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  // Only a hang should run into this, however busy the machine.
  page.setDefaultTimeout(120000);
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on(
    "request",
    (request) => address.startsWith(request.url().split("#")[0]) || problems.push(request.url()),
  );
  try {
    await page.goto(address);
    await use(page);
  } finally {
    await page.close();
  }
  if (problems.length) throw new Error(problems.join("\n"));
}

/**
 * The text of each match as it is laid out, with single spaces. Waits for the first.
 * @param {import("playwright-core").Locator} locator
 */
export async function texts(locator) {
  await locator.first().waitFor();
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}
