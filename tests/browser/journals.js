// Made-up journals, for what the software drivers do not give: every status and baseline verdict,
// hostile text, and size.
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";

/** @typedef {Record<string, unknown>} Entry */

/**
 * @param {string} folder
 * @param {Iterable<Entry>} records all but the first
 */
export function writeJournal(folder, records) {
  mkdirSync(folder, { recursive: true });
  const file = openSync(`${folder}/results.jsonl`, "w");
  const header = {
    record: "run",
    format: 1,
    seed: "1",
    depth: "quick",
    shard: "1/1",
    started: "2026-01-02T03:04:05Z",
    host: "example",
  };
  writeSync(file, `${JSON.stringify(header)}\n`);
  for (const record of records) writeSync(file, `${JSON.stringify(record)}\n`);
  closeSync(file);
}

/** @type {(id: string, more?: Entry) => Entry} */
export const device = (id, more) => ({
  record: "device",
  id,
  backend: id.split("-")[0],
  name: `Example ${id}`,
  driver_version: "1.0",
  ...more,
});

/** @type {(device: string, name: string, status: string, more?: Entry) => Entry} */
export const result = (device, name, status, more) => ({
  record: "case",
  device,
  case: name,
  status,
  reason: "",
  contract: device.split("-")[0],
  checked: status === "pass" || status === "fail" ? 1000 : 0,
  ...more,
});

export const end = { record: "end", seconds: 1 };

const SUITES = [
  "args",
  "atomic",
  "convert",
  "cumsum",
  "integer",
  "math",
  "math",
  "math",
  "reduce",
  "slice",
];
const TYPES = ["bf16", "f16", "f32", "f64"];
const VARIANTS = 10;

/**
 * A run that is harder on the page than a real one: three cases in ten are math with a full plot,
 * and of those that run, one in ten fails and one in ten deviates, each with a kernel of its own.
 * @param {number} devices
 * @param {number} cases
 */
export function* largeRun(devices, cases) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const number = () =>
    `0x1.${Math.floor(random() * 2 ** 24).toString(16)}p-${1 + Math.floor(random() * 9)}`;
  const example = () => ({
    what: `f(${number()})`,
    inputs: "bits:0x3f800000",
    got: number(),
    exact: number().replace("p", "0123456789ab...p"),
    allowed: `[${number()}, ${number()}]`,
    bound: "4 ulp",
    clause: "An example's clause",
    ulp: 8 * random(),
  });
  const prelude = Array.from({ length: 60 }, (_, i) => `#define MACRO_${i}(x) ((x) + ${i})\n`).join(
    "",
  );

  for (let d = 0; d < devices; d++) {
    const id = `${["cuda", "hip", "opencl", "vulkan"][d % 4]}-example-${d}`;
    yield device(id);
    for (let i = 0; i < cases; i++) {
      const family = Math.floor(i / VARIANTS);
      const operator = Math.floor(family / TYPES.length);
      const [suite, type] = [SUITES[operator % SUITES.length], TYPES[family % TYPES.length]];
      const name = `${suite}.op${operator}.${type}.v${i % VARIANTS}`;
      if (type === TYPES[d % 6]) {
        yield result(id, name, "skip", { reason: `${type}: the device has no such type` });
        continue;
      }
      const ulp =
        suite === "math" &&
        Array.from({ length: type === "f16" ? 31 : 255 }, () => Math.round(300 * random()) / 100);
      const errors = ulp && {
        max_ulp: Math.max(...ulp),
        largest: example(),
        binades: { exponent: -127, width: 1, ulp, bound: 4 },
      };
      const draw = random();
      const finding = draw < 0.2 && {
        [draw < 0.1 ? "worst" : "deviating"]: [example(), example(), example(), example()],
        [draw < 0.1 ? "forbidden" : "deviates"]: 4,
        reason: draw < 0.1 ? `${i} of 36,000 values forbidden` : "",
        kernel: `${prelude}kernel void ${name.replaceAll(".", "_")}(global ${type} *out) {}\n`,
        again: `gpuconform run -d '^${id}$' -t '^${name}$' --seed 1`,
        repro: `gpuconform repro results -d '^${id}$' -t '^${name}$' -o repro`,
      };
      yield result(id, name, draw < 0.1 ? "fail" : "pass", { ...errors, ...finding });
    }
  }
  yield end;
}
