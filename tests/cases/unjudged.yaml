# A case passes only if all of its values were judged. Descriptions are as in mistakes.yaml.
name: outer_sum
description: "^pass"
dtype: f32
inputs: {x: [[1], [2], [3]], z: [[10, 20, 30]]}
outputs: {y: {formula: x + z}}
kernel: y[GID] = x[GID / 3u] + z[GID % 3u];
---
name: outer_sum_in_order
description: "^fail: 6 of 9 values"
dtype: f32
inputs: {x: [[1], [2], [3]], z: [[10, 20, 30]]}
outputs: {y: {formula: x + z}}
kernel: y[GID] = x[GID % 3u] + z[GID % 3u];
---
name: softplus
description: "^pass"
dtype: f32
inputs: {x: [100, 2e9, 1e15]}
outputs: {y: {formula: log(1 + exp(x)), ulp: 4}}
kernel: y[GID] = x[GID];
---
name: softplus_garbage
description: "^fail: 2 of 3 values"
dtype: f32
inputs: {x: [100, 2e9, 1e15]}
outputs: {y: {formula: log(1 + exp(x)), ulp: 4}}
kernel: "y[GID] = x[GID] > LITERAL(1e9) ? LITERAL(-777) : x[GID];"
---
name: past_mpfr
description: "^mistake: .*y\\[2\\] \\(x = 1e\\+30\\) cannot be decided, so 1 of 3 .* overflows"
dtype: f32
inputs: {x: [100, 200, 1e30]}
outputs: {y: {formula: log(1 + exp(x)), ulp: 4}}
kernel: y[GID] = x[GID];
---
name: past_mpfr_rewritten
description: "^pass"
dtype: f32
inputs: {x: [100, 1e30, max, inf]}
outputs: {y: {formula: "fmax(x, 0) + log1p(exp(-fabs(x)))"}}
kernel: y[GID] = x[GID];
---
name: at_a_jump
description: "^mistake: .*cannot be decided, so 1 of 3 .* at a jump"
dtype: f32
inputs: {x: [1, 2, 3]}
outputs: {y: {formula: floor(x * 0.1 * 5)}}
kernel: y[GID] = floor(x[GID] * LITERAL(0.5));
---
name: at_a_jump_rewritten
description: "^pass"
dtype: f32
inputs: {x: [1, 2, 3]}
outputs: {y: {formula: floor(x * 5 / 10)}}
kernel: y[GID] = floor(x[GID] * LITERAL(0.5));
---
name: undecided_hides_no_failure
description: "^fail: 1 of"
dtype: f32
inputs: {x: [1]}
outputs: {y: {formula: floor(x * 0.1 * 10)}, z: {expect: [2]}}
kernel: y[GID] = x[GID]; z[GID] = x[GID];
---
name: out_of_range
description: "^mistake: .*gives 1000, which does not fit u8"
dtype: f32
inputs: {x: [1]}
outputs: {y: {formula: 1000 * x, dtype: u8, atol: 1}}
kernel: y[GID] = CAST(u8, 255);
---
name: wide_rtol
description: "^mistake: .*the tolerance of 'y' .* is so wide"
dtype: f32
outputs: {y: {expect: [1, 2], rtol: 1e5}}
kernel: y[GID] = LITERAL(-777);
---
name: wide_ulp
description: "^mistake: .*the tolerance of 'y' .* is so wide"
dtype: f32
outputs: {y: {expect: [1, 2], ulp: 1e10}}
kernel: y[GID] = LITERAL(-777);
---
name: wide_atol
description: "^mistake: .*the tolerance of 'y' .* is so wide"
dtype: f32
inputs: {x: [1, 2]}
outputs: {y: {formula: x, atol: 1e6}}
kernel: y[GID] = LITERAL(-777);
---
name: fitting_atol
description: "^pass"
dtype: f32
outputs: {large: {expect: [0, 1e12], atol: 1e6}, small: {expect: [0, 1e-9], atol: 1e-3}}
kernel: large[GID] = CAST(T, GID) * LITERAL(1e12); small[GID] = LITERAL(0);
---
name: nmse_within
description: "^pass"
dtype: f32
inputs: {x: [3, 4, 0, 0]}
outputs: {y: {formula: x, nmse: 0.0625}}
kernel: "y[GID] = x[GID] + (GID == 3u ? 1.25 : 0.0);"
---
name: nmse_spread
description: "^fail: 4 of 4 values"
dtype: f32
inputs: {x: [3, 4, 0, 0]}
outputs: {y: {formula: x, nmse: 0.0625}}
kernel: "y[GID] = x[GID] + 0.75;"
---
name: nmse_just_past
description: "^fail: 1 of 4 values"
dtype: f32
inputs: {x: [3, 4, 0, 0]}
outputs: {y: {formula: x, nmse: 0.0625}}
kernel: "y[GID] = x[GID] + (GID == 3u ? 1.2500001 : 0.0);"
---
name: nmse_nan
description: "^fail: 1 of 4 values"
dtype: f32
inputs: {x: [3, 4, 0, 0]}
outputs: {y: {formula: x, nmse: 0.5}}
kernel: "y[GID] = GID == 3u ? from_bits(0x7fc00000u) : x[GID];"
---
name: nmse_unwritten
description: "^fail: 1 of 4 values"
dtype: f32
inputs: {x: [3e20, 4, 0, 0]}
outputs: {y: {formula: x, nmse: 0.5}}
kernel: "if (GID != 3u) y[GID] = x[GID];"
---
name: nmse_zeros
description: "^pass"
dtype: f32
inputs: {x: [0, 0]}
outputs: {y: {formula: x, nmse: 0.5}}
kernel: "y[GID] = x[GID];"
---
name: nmse_not_zeros
description: "^fail: 2 of 2 values"
dtype: f32
inputs: {x: [0, 0]}
outputs: {y: {formula: x, nmse: 0.5}}
kernel: "y[GID] = x[GID] + 1e-30;"
---
name: nmse_beside_infinity
description: "^fail: 1 of 2 values"
dtype: f32
inputs: {x: [inf, 1]}
outputs: {y: {formula: x, nmse: 0.5}}
kernel: "y[GID] = x[GID] + 1.0;"
---
name: nmse_too_wide
description: "^mistake: .*\\(nmse 1e\\+07\\) is so wide"
dtype: f32
inputs: {x: [1, 2]}
outputs: {y: {formula: x, nmse: 1e7}}
kernel: "y[GID] = x[GID];"
---
name: nmse_of_rounding
description: "^pass"
dtype: f32
inputs: {x: [1]}
outputs: {y: {formula: x / 3, nmse: 1e-30}}
kernel: y[GID] = LITERAL(0.333333333333);
