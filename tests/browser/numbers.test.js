import assert from "node:assert/strict";
import { test } from "node:test";
import {
  firstExponent,
  inDecimal,
  inHex,
  percent,
  typesOf,
} from "../../reports/page/script/numbers.js";

test("hex floats in decimal", () => {
  for (const [type, hex, decimal] of [
    ["f32", "tanh(-0x1.fffffep-1, 3)", "tanh(-0.99999994, 3)"],
    ["f32", "[-0, 0x1p-149] or nan", "[-0, 1.4e-45] or nan"],
    ["f32", "0x1.fffffep+127", "3.4028235e+38"],
    ["f32", "0x1.000002p+27", "134217744"],
    ["bf16", "0x1.9ap-4", "0.100097656"],
    ["f64", "0x1.99999ap-4", "0.10000000149011612"],
    ["f64", "0x0.0000000000001p-1022", "5e-324"],
    ["f32", "0x1.921fb54442d1846989...p+1", "3.14159265358…"],
    ["f64", "0x1.921fb54442d1846989...p+1", "3.1415926535897932384…"],
    ["f32", "0x1.921fb54442d1846989...p-9", "0.00306796157577…"],
    ["f32", "0x1p+2000", "1.14813069527…e+602"],
    ["f32", "0x1p-1076", "1.23516411460…e-324"],
    ["f32", "0x1p+1000000", "about 1e301030"],
    ["u32", "bits:0x3f800000 (unwritten)", "bits:0x3f800000 (unwritten)"],
  ])
    assert.equal(inDecimal(hex, [type]), decimal);
});

test("decimals in hex", () => {
  for (const [name, decimal, hex] of [
    ["integer.mul.u64.loads", "18446744073709551615", "0xffffffffffffffff"],
    ["integer.mul.i8.loads", "-27 or 0", "-0x1b or 0"],
    ["reduce.sum.f32.shared", "[0.1, 3.4028235e+38]", "[0x1.99999ap-4, 0x1.fffffep+127]"],
    ["reduce.sum.f16.shared", "0.1", "0x1.998p-4"],
    ["cumsum.inclusive.bf16.tof32.tiny", "0.1", "0x1.99999ap-4"],
    ["reduce.sum.f64.shared", "0.1 or 5e-324", "0x1.999999999999ap-4 or 0x1p-1074"],
    ["reduce.sum.f32.shared", "0.30000000000000004", "0x1.3333333333334p-2"],
    ["math.sin.f32.v1", "0x1.8...p-12 or inf", "0x1.8...p-12 or inf"],
  ])
    assert.equal(inHex(decimal, typesOf(name)), hex);
});

test("a share is never rounded to all or none", () => {
  assert.deepEqual(
    [0, 1, 50000, 99999, 100000].map((part) => percent(part, 100000)),
    ["0%", "0.1%", "50.0%", "99.9%", "100%"],
  );
});

test("the size of a first operand", () => {
  assert.deepEqual(
    ["pow(-0x1p+3, 0x1p+0)", "log(0x0.8p-1022)", "pow(inf, 0x1p+0)"].map(firstExponent),
    [3, -1023, NaN],
  );
});
