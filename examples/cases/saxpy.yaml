# yaml-language-server: $schema=../case.schema.json
format: 1
name: saxpy
description: One native kernel for each API, changing y in place.
dtypes: [f32]
inputs:
  x: {random: {low: 1, high: 2}, count: 1000}
scalars:
  n: {dtype: i32, value: 1000}
  a: 2.5
outputs:
  y:
    initial: {range: {start: 1, step: 0.5}, count: 1000}
    formula: a * x + y
    ulp: 2
launch: {threads: 1000, group_size: 64}
native:
  opencl:
    entry: saxpy
    arguments: &order [n, a, x, y]
    source: |
      __kernel void saxpy(int n, float a, __global const float *x, __global float *y) {
        int i = get_global_id(0);
        if (i < n) y[i] = a * x[i] + y[i];
      }
  glsl:
    arguments: *order
    source: |
      #version 450
      layout(local_size_x = 64) in;
      layout(push_constant) uniform Arguments { int n; float a; };
      layout(binding = 0) readonly buffer X { float x[]; };
      layout(binding = 1) buffer Y { float y[]; };
      void main() {
        int i = int(gl_GlobalInvocationID.x);
        if (i < n) y[i] = a * x[i] + y[i];
      }
  cuda: &cuda
    file: saxpy.cu
    entry: saxpy
    arguments: *order
  hip: *cuda
