# yaml-language-server: $schema=../case.schema.json
format: 1
name: gelu
description: >
  GELU through erf, against its exact value. 1 + erf cancels for negative inputs, so the
  tolerance has an absolute part. Vulkan has no erf, and skips the case.
dtypes: [f32, f64]
inputs:
  x:
    concat:
      - range: [-6, 6, 0.125]
      - {random: {low: -10, high: 10}, count: 1000}
      - edges: normal
outputs:
  y:
    formula: 0.5 * x * (1 + erf(x / sqrt(2)))
    rtol: {f32: 2.0e-6, f64: 4.0e-15}
    atol: {f32: 1.0e-5, f64: 2.0e-14}
kernel: |
  T v = x[GID];
  y[GID] = LITERAL(0.5) * v * (LITERAL(1) + erf(v * LITERAL(0.70710678118654752440)));
