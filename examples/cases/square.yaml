# yaml-language-server: $schema=../case.schema.json
name: square
dtypes: [f16, f32, f64]
inputs:
  x: [1.5, -2, 0x1p-3]
outputs:
  y: {expect: [2.25, 4, 0.015625], ulp: 0}
kernel: |
  y[GID] = x[GID] * x[GID];
