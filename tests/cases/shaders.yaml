# Each description is a pattern for the case's result on lavapipe. In the first three cases, the last
# value of y is the sum of the others. The test of reproducers expects another.
name: blocks
description: "^pass"
dtype: f32
inputs: {x: {range: 64}, table: {range: 8}, a: [100], b: [200]}
scalars: {scale: 2, n: {dtype: i32, value: 7}}
outputs: {y: {expect: [2, 7, 30, 6, 3, 9, 0.5, 6, 32, 4, 200, 100, 3, -4, 1, 399.5]}}
launch: {groups: 1}
native:
  glsl:
    constants: {0: 3, SHIFT: -4, FLAG: true}
    arguments:
      - {struct: {scale: scale, v: [10, 20, 30], n: n}}
      - {array: y, set: 2, binding: 1}
      - {array: x, binding: 0, offset: 32, count: 4}
      - {array: table, binding: 5}
      - {array: a, set: 1, binding: 0}
      - {array: b, set: 1, binding: 0, element: 1}
      - value: {struct: {c: [[1, 2], [6, 4]], r: [1, 2, 3, 4], list: [8, 9], s: {struct: {1: 0.5}}}}
        set: 1
        binding: 3
    source: |
      layout(local_size_x_id = 0) in;
      layout(constant_id = 7) const int SHIFT = 0;
      layout(constant_id = 8) const bool FLAG = false;
      struct S { int unused; float f; };
      layout(push_constant) uniform P { float scale; vec3 v; int unused; uint n; };
      layout(set = 1, binding = 3) uniform U { mat2 c; layout(row_major) mat2 r; float list[2]; S s; };
      layout(binding = 5) uniform Table { vec4 table[2]; };
      layout(binding = 0) buffer X { float x[]; };
      layout(set = 1, binding = 0) buffer A { float value; } each[2];
      layout(set = 2, binding = 1) buffer Y { float y[16]; };
      void main() {
          if (gl_LocalInvocationIndex > 0)
              return;
          y = float[](scale, n, v.z, c[1][0], r[1][0], list[1], s.f, table[1].z, x[0], x.length(),
                      each[1].value, each[0].value, gl_WorkGroupSize.x, SHIFT, float(FLAG), 0);
          for (int i = 0; i < 15; i++)
              y[15] += y[i];
      }
---
name: images
description: "^pass"
dtype: f32
inputs:
  plane: {range: 6, shape: [2, 3, 1]}
  volume: {dtype: u32, range: 8, shape: [2, 2, 2, 1]}
  bytes: {dtype: u8, values: [[0, 0, 0, 0], [0, 255, 0, 0]]}
  row: {range: 8}
outputs:
  texels: {dtype: i32, expect: [-1, -2]}
  y: {expect: [5, 6, 1, 7, 3, 22]}
launch: {threads: 1}
native:
  glsl:
    arguments:
      - {image: plane, sampler: {address: repeat, normalized: true}}
      - {image: volume}
      - {image: bytes, normalized: true}
      - {sampler: {address: edge}}
      - {texels: row, channels: 4}
      - {texels: texels}
      - {image: y, size: [3, 2]}
    source: |
      layout(binding = 0) uniform sampler2D plane;
      layout(binding = 1, r32ui) uniform uimage3D volume;
      layout(binding = 2) uniform texture1D bytes;
      layout(binding = 3) uniform sampler edge;
      layout(binding = 4) uniform samplerBuffer row;
      layout(binding = 5, r32i) uniform iimageBuffer texels;
      layout(binding = 6) writeonly uniform image2D y;
      void main() {
          float all[] = float[](textureLod(plane, vec2(1.9, -0.2), 0).x,
                                imageLoad(volume, ivec3(0, 1, 1)).x,
                                textureLod(sampler1D(bytes, edge), 9, 0).g, texelFetch(row, 1).w,
                                textureSize(plane, 0).x, 0);
          all[5] = all[0] + all[1] + all[2] + all[3] + all[4];
          for (int i = 0; i < 6; i++)
              imageStore(y, ivec2(i % 3, i / 3), vec4(all[i]));
          imageStore(texels, 0, ivec4(-1));
          imageStore(texels, 1, ivec4(-2));
      }
---
name: addressed
description: "^pass"
dtype: i32
inputs: {x: [5, 6, 7]}
outputs: {y: {expect: [7, 7]}}
launch: {threads: 1}
native:
  glsl:
    passing: addresses
    arguments: [{array: x, offset: 2}, y]
    source: |
      #version 450
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference, buffer_reference_align = 4) buffer Ints { int at[]; };
      layout(push_constant) uniform P { Ints x, y; };
      void main() { y.at[0] = y.at[1] = x.at[0]; }
---
name: in_order
description: "^pass"
dtype: i32
scalars: {n: 1}
outputs: {y: {expect: [41]}}
native:
  glsl:
    passing: uniform
    arguments: [y, n, {i32x4: [10, 20, 30, 40]}]
    source: |
      layout(binding = 1) uniform P { int n; ivec4 s; };
      layout(binding = 0) buffer Y { int y; };
      void main() { y = s.w + n; }
---
name: read_and_written
description: "^pass"
dtype: i32
outputs: {y: {initial: [1], expect: [2]}}
native:
  glsl:
    arguments: [{image: y}, {image: y}]
    source: |
      layout(binding = 0, r32i) writeonly uniform iimage1D after;
      layout(binding = 1, r32i) readonly uniform iimage1D before;
      void main() { imageStore(after, 0, imageLoad(before, 0) + 1); }
---
name: shared_by_constant
description: "^skip: 4000000 bytes of work-group memory"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    constants: {N: 500000, WIDE: true}
    source: |
      layout(constant_id = 0) const int N = 1;
      layout(constant_id = 1) const bool WIDE = false;
      shared int room[WIDE && N > 1 ? 2 * N : 1];
      layout(binding = 0) buffer Y { int y; };
      void main() { room[y] = 1; y = room[0]; }
---
name: empty_by_constant
description: "^mistake: with these specialization constants, an array has 0 elements"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    constants: {N: 1}
    source: |
      layout(constant_id = 0) const int N = 2;
      shared int room[N / 2];
      void main() {}
---
name: unknown_constant
description: "^mistake: the shader has no specialization constant 'M'. Its ids are 3 .N."
dtype: i32
outputs: {y: {expect: [1]}}
native: {glsl: {constants: {M: 1}, source: "layout(constant_id = 3) const uint N = 1; void main() {}"}}
---
name: negative_constant
description: "^mistake: the specialization constant '3' is u32 in the shader, which cannot hold -1"
dtype: i32
outputs: {y: {expect: [1]}}
native: {glsl: {constants: {3: -1}, source: "layout(constant_id = 3) const uint N = 1; void main() {}"}}
---
name: missing_member
description: "^mistake: the shader reads 'p.b' at byte 4, which is given no value"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    arguments: [y, {struct: {a: 1}}]
    source: |
      layout(push_constant) uniform P { int a, b; } p;
      layout(binding = 0) buffer Y { int y; };
      void main() { y = p.a + p.b; }
---
name: short_vector
description: "^mistake: 'p.size' holds 3 numbers, but is given 2"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    arguments: [y, {struct: {size: [1, 2]}}]
    source: |
      layout(push_constant) uniform P { ivec3 size; } p;
      layout(binding = 0) buffer Y { int y; };
      void main() { y = p.size.x; }
---
name: short_uniform
description: "^mistake: the shader reads 16 bytes of the uniform block .* 'x' gives it only 8"
dtype: i32
inputs: {x: [1, 2]}
outputs: {y: {expect: [1, 2]}}
native:
  glsl:
    source: |
      layout(binding = 0) uniform X { ivec4 x; };
      layout(binding = 1) buffer Y { int y; };
      void main() { y = x.w; }
---
name: same_binding
description: "^mistake: the buffer 'x' and the buffer 'y' are both at set 0, binding 0"
dtype: i32
inputs: {x: [1]}
outputs: {y: {expect: [1]}}
native: {glsl: {arguments: [x, {array: y, binding: 0}], source: "void main() {}"}}
---
name: wrong_format
description: "^mistake: the shader's image is VK_FORMAT_R32_SFLOAT, but 'y' is given as VK_FORMAT_R32_SINT"
dtype: i32
outputs: {y: {expect: [1]}}
native:
  glsl:
    arguments: [{image: y}]
    source: |
      layout(binding = 0, r32f) uniform image1D y;
      void main() { imageStore(y, 0, vec4(1)); }
---
name: odd_offset
description: "^skip: .*4 bytes are no multiple of [0-9]+ .minStorageBufferOffsetAlignment"
dtype: i32
outputs: {y: {initial: [0, 0], expect: [0, 1]}}
native:
  glsl:
    arguments: [{array: y, offset: 1}]
    source: "layout(binding = 0) buffer Y { int y; }; void main() { y = 1; }"
---
name: wide_subgroups
description: "^skip: subgroup size: a kernel cannot require 128"
dtype: i32
outputs: {y: {expect: [1]}}
launch: {groups: 1, group_size: 128, subgroup_size: 128}
native: {glsl: {source: "layout(binding = 0) buffer Y { int y; }; void main() { y = 1; }"}}
---
name: misspelled_feature
description: "^mistake: .*did you mean 'vulkan:shaderFloat64'"
dtype: i32
outputs: {y: {expect: [1]}}
native: {glsl: {requires: ["vulkan:shaderFlaot64"], source: "void main() {}"}}
---
name: not_enabled
description: "^skip: requirement: gpuconform cannot enable VK_EXT_transform_feedback"
dtype: i32
outputs: {y: {expect: [1]}}
native: {glsl: {requires: [VK_KHR_16bit_storage, VK_EXT_transform_feedback], source: "void main() {}"}}
