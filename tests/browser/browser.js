// What the tests and the benchmark share: gpuconform, and Chromium.
import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";

/**
 * Exit status 1 only says that the run holds a failure.
 * @param {string[]} words
 */
export function gpuconform(...words) {
  const { status, stderr, error } = spawnSync(`${process.env.BUILD_DIR}/gpuconform`, words, { stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0 && status !== 1) throw new Error(`gpuconform ${words.join(" ")}: ${error ?? `exit ${status}: ${stderr}`}`);
}

/** CHROMIUM names the browser, as lib.sh finds it. */
export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
