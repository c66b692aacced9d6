# What a kernel can see of how it is launched and bound. Descriptions are as in mistakes.yaml.
name: lengths
description: "^pass"
dtype: u32
inputs:
  x: [5, 6, 7]
  bytes: {dtype: u8, values: [1, 2, 3, 4, 5]}
  none: []
outputs: {y: {expect: [3, 5, 0, 4]}}
launch: {threads: 1}
kernel: |
  y[0] = CAST(u32, x.length());
  y[1] = COUNT(bytes);
  y[2] = COUNT(none);
  y[3] = COUNT(y);
native:
  glsl:
    source: |
      #version 450
      #extension GL_EXT_shader_8bit_storage : require
      layout(binding = 0) buffer X { uint x[]; };
      layout(binding = 1) buffer B { uint8_t bytes[]; };
      layout(binding = 2) buffer N { uint none[]; };
      layout(binding = 3) buffer Y { uint first, y[]; };
      void main() { first = x.length(); y[0] = bytes.length(); y[1] = none.length(); y[2] = y.length() + 1; }
---
name: length_in_a_portable_kernel
description: "^pass"
dtype: i32
inputs: {x: [5, 6, 7]}
outputs: {y: {expect: [3, 3, 3]}}
kernel: y[GID] = x.length();
---
name: no_bytes
description: "^skip: empty buffer: .*'x'"
dtype: u32
inputs: {x: {dtype: u8, values: []}}
outputs: {y: {expect: [0]}}
launch: {threads: 1}
native:
  glsl:
    source: |
      #version 450
      #extension GL_EXT_shader_8bit_storage : require
      layout(binding = 0) buffer X { uint8_t x[]; };
      layout(binding = 1) buffer Y { uint y; };
      void main() { y = x.length(); }
---
# lavapipe drops a write past the bound range, so only the buffer that is measured may lose its guard.
name: stray_beside_length
description: "^fail: .*byte 4 of output 'y'"
dtype: u32
inputs: {x: [5]}
outputs: {y: {expect: [1]}}
native:
  glsl:
    source: |
      layout(binding = 0) buffer X { uint x[]; };
      layout(binding = 1) buffer Y { uint y[]; };
      void main() { y[0] = y[1] = x.length(); }
---
name: stray_in_a_portable_kernel
description: "^fail: .*byte 4 of output 'y'"
dtype: u32
outputs: {y: {expect: [1]}}
kernel: y[0] = 1u; y[1] = 1u;
---
name: one_dimension
description: "^pass"
dtype: u32
outputs: {y: {expect: [1, 6, 0]}}
launch: {threads: 6}
native:
  opencl:
    entry: k
    source: |
      kernel void k(global uint *y)
      {
          if (get_global_id(0) == 0)
              y[0] = get_work_dim(), y[1] = get_global_size(0), y[2] = (size_t)y % 128;
      }
---
name: two_dimensions
description: "^pass"
dtype: u32
outputs: {y: {expect: [2]}}
launch: {threads: [1, 1]}
native:
  opencl: {entry: k, source: "kernel void k(global uint *y) { *y = get_work_dim(); }"}
---
name: declared_local_size
description: "^pass"
dtype: u32
outputs: {y: {expect: [3, 4]}}
launch: {threads: 12}
native:
  glsl:
    source: |
      /*
      #version 100
      */
      #version 450
      // layout(local_size_x = 2) in;
      #define THREE 3
      layout(local_size_x = THREE) in;
      layout(binding = 0) buffer Y { uint y[]; };
      void main() { if (gl_GlobalInvocationID.x == 0) y[0] = gl_WorkGroupSize.x, y[1] = gl_NumWorkGroups.x; }
---
name: undeclared_local_size
description: "^pass"
dtype: u32
outputs: {y: {expect: [4]}}
launch: {groups: 1, group_size: 4}
native:
  glsl:
    source: |
      #if 0
      layout(local_size_x = 2) in;
      #endif
      layout(binding = 0) buffer Y { uint y; };
      void main() { if (gl_GlobalInvocationID.x == 0) y = gl_WorkGroupSize.x; }
---
name: no_barrier
description: "^pass"
dtype: u32
inputs: {BARRIERS: [1, 2, 3]}
outputs: {y: {formula: 2 * BARRIERS}}
kernel: |
  u32 NO_BARRIER = 1u, BARRIER = 1u; // BARRIER()
  #if 0 /* A comment may follow. */
  #ifdef NESTED
  #else
  #endif
  /*
  #else
  */
  BARRIER();
  #else
  #define SAME(x) (x)
  #endif
  y[GID] = SAME(BARRIERS[GID]) * (NO_BARRIER + BARRIER);
---
name: barrier_in_a_macro
description: "^pass"
dtype: u32
outputs: {threads: {initial: [0], expect: [4]}}
launch: {threads: 3, group_size: 4}
kernel: |
  #define WAIT \
      BARRIER
  WAIT();
  atomic_add(threads[0], 1u);
---
name: barrier_over_two_lines
description: "^pass"
dtype: u32
outputs: {threads: {initial: [0], expect: [4]}}
launch: {threads: 3, group_size: 4}
kernel: |
  BARRIER /* for all */
  ();
  atomic_add(threads[0], 1u);
---
name: barrier_as_an_argument
description: "^pass"
dtype: u32
outputs: {threads: {initial: [0], expect: [4]}}
launch: {threads: 3, group_size: 4}
kernel: |
  #define CALL(unused, function) function()
  CALL((1), BARRIER);
  atomic_add(threads[0], 1u);
