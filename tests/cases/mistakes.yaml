# Native kernels that do not fit their case, and ones that only look so. Each description is a
# pattern for "STATUS: REASON" on every device that takes the kernel. A mistake is an error that is
# marked as the case file's.
name: float_for_int
description: "^mistake: .*(reads 'n' as i32 at byte 0 .*'n', which is f32|'int n', but it is given the f32 scalar 'n')"
dtype: f32
scalars: {n: 4}
outputs: {y: {expect: [4]}}
native:
  opencl: {entry: k, source: "kernel void k(global float *y, int n) { *y = n; }"}
  glsl:
    source: |
      layout(push_constant) uniform P { int n; };
      layout(binding = 0) buffer Y { float y; };
      void main() { y = n; }
---
name: narrow_scalar
description: "^mistake: .*(reads 'n' as i32 .* no scalar lies at byte 2|'int n', but it is given the i16 scalar)"
dtype: i32
scalars: {n: {dtype: i16, value: 4}}
outputs: {y: {expect: [4]}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, int n) { *y = n; }"}
  glsl:
    source: |
      layout(push_constant) uniform P { int n; };
      layout(binding = 0) buffer Y { int y; };
      void main() { y = n; }
---
name: int_for_nested_float
description: "^mistake: .*(reads 's' as f32 at byte 4|'real b', but it is given the i32 scalar 'b')"
dtype: i32
scalars: {a: 1, b: 2}
outputs: {y: {expect: [3]}}
native:
  opencl:
    entry: k
    source: |
      typedef float real;
      kernel void k(global int *y, int a, real b) { *y = a + b; }
  glsl:
    passing: uniform
    source: |
      struct S { int a; float b; };
      layout(binding = 1) uniform P { S s; };
      layout(binding = 0) buffer Y { int y; };
      int sum() { return s.a + int(s.b); }
      void main() { y = sum(); }
---
name: short_vector
description: "^mistake: .*(32 bytes of push constants, but 20 are given|has 3 parameters, but 6 arguments)"
dtype: i32
scalars: {n: 1, a: 10, b: 20, c: 30, d: 40}
outputs: {y: {expect: [41]}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, int n, int4 s) { *y = s.w + n; }"}
  glsl:
    source: |
      layout(push_constant) uniform P { int n; ivec4 s; };
      layout(binding = 0) buffer Y { int y; };
      void main() { y = s.w + n; }
---
name: short_uniform
description: "^mistake: .*(no scalar lies at byte 4|'int2 s', but it is given the i32 scalar)"
dtype: i32
scalars: {a: 1}
outputs: {y: {expect: [1]}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, int2 s) { *y = s.y; }"}
  glsl:
    passing: uniform
    source: |
      layout(binding = 1) uniform P { int a, b; };
      layout(binding = 0) buffer Y { int y; };
      void main() { y = b; }
---
name: buffer_for_image
description: "^mistake: .*(a storage image at set 0, binding 0|'image2d_t x', but it is given the f32 buffer 'x')"
dtype: f32
inputs: {x: [1]}
outputs: {y: {formula: x}}
native:
  opencl:
    entry: k
    source: "kernel void k(read_only image2d_t x, global float *y) { *y = read_imagef(x, (int2)0).x; }"
  glsl:
    source: |
      layout(binding = 0, r32f) readonly uniform image2D x;
      layout(binding = 1) buffer Y { float y; };
      void main() { y = imageLoad(x, ivec2(0)).x; }
---
name: wrong_kind
description: "^mistake: .*(an array of descriptors|'int\\* x', but it is given the i64 scalar 'n')"
dtype: i32
scalars: {n: {dtype: i64, value: 1}}
outputs: {y: {expect: [1]}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, global int *x) { *y = *x; }"}
  glsl:
    source: |
      layout(binding = 0) buffer Y { int y; } all[2];
      void main() { all[1].y = 1; }
---
name: swapped_buffers
description: "^mistake: .*(output 'y' is at binding 1, .* readonly|is read-only, but it is given the output 'y')"
dtype: i32
inputs: {x: [1]}
outputs: {y: {formula: x}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, global const int *x) { *y = *x; }"}
  glsl:
    source: |
      layout(binding = 0) buffer Y { int y; };
      layout(binding = 1) readonly buffer X { int x; };
      void main() { y = x; }
---
name: other_group_size
description: "^mistake: .*(local size is|requires groups of) 2 x 1 x 1, but .*4 x 1 x 1"
dtype: i32
outputs: {y: {expect: [1]}}
launch: {groups: 1, group_size: 4}
native:
  opencl:
    entry: k
    source: "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global int *y) { *y = 1; }"
  glsl:
    source: |
      layout(local_size_x = 2) in;
      layout(binding = 0) buffer Y { int y; };
      void main() { y = 1; }
---
name: no_code
description: "^mistake: (glslang refused the kernel|the program has no kernel 'kk')"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  opencl: {entry: kk, source: "kernel void k(global int *y) { *y = 1; }"}
  glsl: {source: "void main() { undeclared; }"}
---
# Signedness, a typedef, a buffer that is viewed as another type, const that is cast away, padding
# and a binding that nothing uses, and an integer in two halves.
name: other_views
description: "^pass"
dtype: i32
inputs: {x: {dtype: f32, values: [0x1p-149]}}
scalars: {a: 2, padding: {dtype: f32, value: 0}, b: {dtype: u64, value: 4}}
outputs: {y: {expect: [7]}}
native:
  opencl:
    entry: k
    source: |
      typedef long wide;
      typedef struct { float value; } Wrapped;
      kernel void k(constant int *x, global const int *y, unsigned a, Wrapped padding, wide b)
      { *(global int *)y = *x + a + b; }
  glsl:
    source: |
      layout(push_constant) uniform P { uint a; int padding; uvec2 b; };
      layout(binding = 0) readonly buffer X { uint x; };
      layout(binding = 1) buffer Y { uint y; };
      layout(binding = 5) buffer Unused { uint unused; };
      void main() { y = x + a + b.x + b.y; }
---
name: matrix
description: "^pass"
dtype: f32
scalars: {a: 1, b: 2, c: 3, d: 4, e: 5}
outputs: {y: {expect: [8]}}
native:
  glsl:
    source: |
      layout(push_constant) uniform P { layout(row_major) mat2 m; float e; };
      layout(binding = 0) buffer Y { float y; };
      void main() { mat2 copy = m; y = copy[0][1] + e; }
---
name: two_defaults
description: "^mistake: the specialization constant 0 is not set"
dtype: u32
outputs: {y: {expect: [1]}}
native:
  glsl:
    source: |
      layout(constant_id = 0) const uint BLOCK = 4;
      layout(local_size_x_id = 0) in;
      layout(binding = 0) buffer Y { uint y; };
      void main() { y = gl_WorkGroupSize.x / BLOCK; }
---
name: one_default
description: "^pass"
dtype: u32
outputs: {y: {expect: [1]}}
native:
  glsl:
    source: |
      layout(constant_id = 0) const uint BLOCK = 4;
      layout(local_size_x = 4, local_size_x_id = 0) in;
      layout(binding = 0) buffer Y { uint y; };
      void main() { if (gl_LocalInvocationIndex == 0) y = gl_WorkGroupSize.x / BLOCK; }
---
# With options of its own, PoCL describes a kernel's parameters only if it is asked to.
name: with_options
description: "^mistake: .*'int n', but it is given the f32 scalar"
dtype: f32
scalars: {n: 4}
outputs: {y: {expect: [4]}}
native:
  opencl: {entry: k, options: -DN=int, source: "kernel void k(global float *y, N n) { *y = n; }"}
---
name: null_pointer
description: "^pass"
dtype: i32
scalars: {bias: {dtype: u64, value: 0}}
outputs: {y: {expect: [4]}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, global int *bias) { *y = bias ? *bias : 4; }"}
---
# A swizzle loads the whole vector.
name: unused_components
description: "^pass"
dtype: i32
scalars: {a: 1, padding: {dtype: f32, value: 0}, c: 3}
outputs: {y: {expect: [13]}}
native:
  glsl:
    passing: uniform
    source: |
      layout(binding = 1) uniform P { ivec4 size; vec4 unused; };
      layout(binding = 0) buffer Y { int y; };
      void main() { ivec2 s = size.zx; y = s.x + 10 * s.y; }
---
name: missing_component
description: "^mistake: the shader reads 'size' as i32 at byte 12 .* no scalar lies"
dtype: i32
scalars: {a: 1, b: 2, c: 3}
outputs: {y: {expect: [1]}}
native:
  glsl:
    passing: uniform
    source: |
      layout(binding = 1) uniform P { ivec4 size; };
      layout(binding = 0) buffer Y { int y; };
      void main() { ivec2 s = size.xw; y = s.x + s.y; }
---
name: buffer_reference
description: "^mistake: the shader uses device addresses, but is given none"
dtype: i32
scalars: {address: {dtype: u64, value: 0}}
outputs: {y: {expect: [1]}}
native:
  glsl:
    source: |
      #version 450
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer X { float a; int b; };
      layout(push_constant) uniform P { X x; };
      layout(binding = 0) buffer Y { int y; };
      void main() { y = x.b; }
