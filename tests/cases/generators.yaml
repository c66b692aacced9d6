# What these give is kept in generators.txt, and must never change.
name: generators
dtypes: [Half, int8]
inputs:
  all: edges
  finite: {edges: finite}
  normal: {edges: normal}
  tenths: {range: [-0.3, 0.3, 0.1], dtype: f64}
  down: {range: [3, 0, -1]}
  counted: {range: {start: 5, step: 2}, shape: [2, 2]}
  top: {range: [18446744073709551613, 18446744073709551616], dtype: uint64}
  uniform: {random: {low: -2, high: 2, seed: 1}, count: 12}
  binades: {random: {spread: binades, seed: 2}, count: 6}
  patterns: {random: {spread: bits, seed: 3}, count: 6}
  joined: {concat: [[1, 2], {fill: lowest, count: 2}, {range: 2}], shape: [3, 2]}
  spelled: {values: [.inf, -.INF, .NaN, -0, 1_000, "2.5", 0b11, -max, min_subnormal, epsilon, bits:0x3f800000], dtype: np.float32}
  whole: {values: [9007199254740993, -0x10, 1e3, 2.0, 010], dtype: int64}
  truths: {values: [true, False, 1], dtype: bool}
  tie: {values: [1.00048828125, 1.000488281250000000000000000000000000000000000000001], dtype: f16}
scalars:
  plain: 3
  typed: {dtype: f8e4m3fn, value: 0.3}
scratch:
  room: {count: 4}
outputs:
  y: {expect: {fill: 7}, count: 2}
launch: {threads: 1}
kernel: ;
