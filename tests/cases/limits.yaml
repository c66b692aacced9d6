# Kernels past a device's limits, and just within them. Descriptions are as in mistakes.yaml.
name: shared_array
description: "^skip: 67108864 bytes of work-group memory: .*(maxComputeSharedMemorySize|CL_DEVICE_LOCAL_MEM_SIZE)"
dtype: i32
inputs: {x: [1]}
outputs: {y: {formula: x}}
native:
  opencl:
    entry: k
    source: |
      kernel void k(global int *x, global int *y)
      { local int t[1 << 24]; t[*x] = 1; barrier(CLK_LOCAL_MEM_FENCE); *y = t[1]; }
  glsl:
    source: |
      layout(constant_id = 0) const int ROWS = 1 << 10;
      shared vec3 t[ROWS * 4][1024];
      layout(binding = 0) buffer X { int x; };
      layout(binding = 1) buffer Y { int y; };
      void main() { t[x][0].x = 1; barrier(); y = int(t[1][0].x); }
---
# Every device has 16 KiB, and what nothing uses does not count.
name: shared_within
description: "^pass"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    source: |
      shared int t[4096], unused[1 << 20];
      layout(binding = 0) buffer Y { int y; };
      void main() { t[4095] = 1; barrier(); y = t[4095]; }
---
name: group_size
description: "^skip: groups of .*(maxComputeWorkGroupInvocations|CL_DEVICE_MAX_WORK_GROUP_SIZE)"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  opencl:
    entry: k
    launch: {groups: 1, group_size: [512, 512]}
    source: "kernel void k(global int *y) { *y = 1; }"
  glsl:
    source: |
      layout(local_size_x = SIDE, local_size_y = SIDE) in;
      layout(binding = 0) buffer Y { int y; };
      void main() { y = 1; }
    options: -DSIDE=512
---
name: group_axis
description: "^skip: .*(gl_MaxComputeWorkGroupSize|CL_DEVICE_MAX_WORK_ITEM_SIZES)"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  opencl:
    entry: k
    launch: {groups: 1, group_size: 100000}
    source: "kernel void k(global int *y) { *y = 1; }"
  glsl:
    launch: {groups: 1}
    source: |
      layout(local_size_x = 100000) in;
      layout(binding = 0) buffer Y { int y; };
      void main() { y = 1; }
---
name: group_count
description: "^skip: 100000 groups along y: .*maxComputeWorkGroupCount"
dtype: i32
outputs: {y: {expect: [1]}}
launch: {threads: [1, 100000]}
native:
  glsl:
    source: |
      layout(binding = 0) buffer Y { int y; };
      void main() { y = 1; }
---
# OpenCL has no limit on groups.
name: group_count_within
description: "^pass"
dtype: i32
outputs: {y: {expect: [100000]}}
launch: {threads: [1, 100000]}
native:
  opencl:
    entry: k
    source: "kernel void k(global int *y) { if (!get_global_id(1)) *y = get_num_groups(1); }"
---
name: buffer_range
description: "^skip: a buffer of .*(maxStorageBufferRange|CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)"
dtype: i64
scratch: {s: {count: 17000000}}
outputs: {y: {expect: [1], dtype: i32}}
native:
  opencl: {entry: k, source: "kernel void k(global int *y, constant int *s) { *y = 1; }"}
  glsl:
    source: |
      layout(binding = 0) buffer Y { int y; };
      void main() { y = 1; }
