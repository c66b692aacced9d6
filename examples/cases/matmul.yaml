# yaml-language-server: $schema=../case.schema.json
format: 1
name: matmul
description: >
  Arrays saved by NumPy. The product was computed and saved in float64, and is rounded to each
  type of the case.
dtypes: [float32, float64]
inputs:
  a: matmul_a.npy  # 6 by 8
  b: matmul_b.npy  # 8 by 5, in Fortran order
scalars:
  inner: {dtype: u32, value: 8}
  columns: {dtype: u32, value: 5}
outputs:
  c: {expect: matmul_c.npy, shape: [6, 5], rtol: 1.0e-5, atol: 1.0e-5}
launch: {threads: 30}
kernel: |
  u32 row = GID / columns;
  u32 column = GID - row * columns;
  T sum = LITERAL(0);
  for (u32 k = 0u; k < inner; k++)
      sum += a[row * inner + k] * b[k * columns + column];
  c[GID] = sum;
