# Each output's initial values stand for results, and its name ends with their verdicts: y for
# allowed, n for forbidden and u for undecided. The formulas' values are from mpmath.
name: listed
dtypes: f32
outputs:
  exact_yyynn: {expect: [1, 0, nan, 1, inf], initial: [1, -0, bits:0xffc00001, 0x1.000002p0, max]}
  bits_ynn: {expect: [1, 0, nan], initial: [1, -0, bits:0xffc00001], exact: bits}
  ulp_yynnnn: {expect: [1.5, 1, 1.5, 1, nan, inf], initial: [0x1.800004p0, 0x1.000004p0, 0x1.800006p0, nan, 1, max], ulp: 2}
  either_yyn: {expect: [0, 1024, 1024], initial: [0.000001, 0x1.000002p10, 0x1.000004p10], ulp: 1, atol: 0.00001}
  relative_yn: {expect: [4, 3], initial: [3, 4], rtol: 0.25}
  wide_yny:
    dtype: i64
    expect: [9007199254740993, 9007199254740993, lowest]
    initial: [9007199254740992, 9007199254740995, -9223372036854775807]
    atol: 1
launch: {threads: 1}
kernel: ;
---
name: formulas
dtypes: f64
inputs:
  tail: [-10, -10, -10]
  tiny: [0x1p-1000, 0x1p-1000]
  big: {values: [18446744073709551615, 18446744073709551615], dtype: u64}
  rows: [[10], [20]]
  columns: [1, 2, 3]
scalars:
  ten: 10
outputs:
  gelu_ynn:
    formula: 0.5 * tail * (1 + erf(tail / sqrt(2)))
    initial: [-0x1.7079362639d51p-74, -0x1.7079362639d50p-74, 0]
  cancels_yn: {formula: (exp(tiny) - 1 - tiny) / tiny ** 2, initial: [0.5, 0x1.0000000000001p-1]}
  decimal_yn: {formula: (0.1 - 0x1.999999999999ap-4) * ten, initial: [-0x1p-54, 0]}
  order_y: {formula: -2 ** 2 ** 3 / 4 * 2 - 1 - 1 < -129, initial: [1]}
  half_yn: {formula: ten / 10, initial: [1, 0x1.fffffffffffffp-1], ulp: 0.5}
  tie_yn: {formula: 1 + 0x1p-53, initial: [1, 0x1.0000000000001p0]}
  overflow_yn: {formula: exp(1000 * ten), initial: [inf, max], ulp: 4}
  comes_back_yn: {formula: log(1 + exp(1e14 * ten)), initial: [1e15, -777], ulp: 4}
  scaled_yn: {formula: "log2(ldexp(1, 2000 * ten))", initial: [20000, 10000]}
  domain_yn: {formula: log(-ten), initial: [nan, 0], atol: 1}
  chosen_y: {formula: "select(7, log(ten / 3 * 3 - 10), ten < 0)", initial: [7]}
  jump_uun: {formula: floor(0.1 * ten), initial: [0, 1, 2]}
  wraps_yn: {formula: "fmod(big * big, 2 ** 64)", dtype: u64, initial: [1, 0]}
  thirds_yn: {formula: ten / 3 * 3, dtype: i32, initial: [10, 9]}
  saturates_yn: {formula: 100 * ten, dtype: f8e4m3fn, initial: [nan, max]}
  broadcast_yyyyyn: {formula: rows + columns, initial: [[11, 12, 13], [21, 22, 13]]}
launch: {threads: 1}
kernel: ;
---
name: arrays
dtypes: f64
inputs:
  apart: [1e300, 1, -1e300]
  near: [0x1.0000000000001p0, -1]
  other: [0x1.0000000000001p0, 0x1.0000000000002p0]
  masked: [[-inf, 0, 0], [1, nan, 2]]
outputs:
  sum_yn: {formula: sum(apart), initial: [1, 0]}
  scan_yyn: {formula: cumsum(apart), initial: [1e300, 1e300, 0]}
  mean_yn: {formula: "mean(apart, axis=0, keepdims=True)", initial: [0x1.5555555555555p-2, 0x1.5555555555556p-2]}
  product_yn: {formula: "matmul(near, other)", initial: [0x1p-104, 0]}
  tenths_yn: {formula: "matmul(near / 10, other) * 10", initial: [0x1p-104, 0]}
  nan_wins_yy: {formula: "max(masked, axis=1)", initial: [0, nan]}
  nan_loses_yyyyyy: {formula: "max(masked, 1)", initial: [1, 1, 1, 1, 1, 2]}
  softmax_yynyyn: {formula: "exp(masked) / sum(exp(masked), axis=-1)", initial: [0, 0.5, 0.25, nan, nan, 0]}
launch: {threads: 1}
kernel: ;
