# One case that passes every kind of argument to arguments.cl, between two portable steps.
name: arguments
dtype: f32
inputs:
  x: {range: 40}
  picture: {range: 16, shape: [2, 2, 4]}
scalars:
  n: {dtype: u32, value: 7}
scratch:
  halves: {count: 4}
outputs:
  seen: {expect: [1, 4, 7, -8, 10, 1, 7]}
  sums: {initial: {fill: 0, count: 6}, expect: [0, 0, 36, 38, 0, 0]}
  # The third texel lies in the border.
  drawn: {expect: [8, 10, 12, 14, 16, 18, 20, 22, 8, 9, 10, 11], shape: [1, 3, 4]}
  doubled: {expect: [8, 16]}
steps:
  - {kernel: "halves[GID] = x[GID + 1u];", launch: {threads: 2}}
  - launch: {threads: 1}
    native:
      opencl:
        file: arguments.cl
        entry: values
        arguments:
          - seen
          - struct: {tag: {i8: 1}, scale: {f32x3: [2, 3, 4]}, steps: {i16: [5, 6, 7]}, bias: {i64: -8}}
          - i32x2: [9, 10]
          - null
          - n
  - launch: {threads: 2, offset: 1, group_size: any}
    native:
      opencl:
        file: arguments.cl
        entry: add
        arguments: [{array: x, offset: 2}, {array: x, offset_bytes: 128}, {array: sums, offset: 1}]
  - launch: {threads: 3}
    native:
      opencl:
        file: arguments.cl
        entry: images
        arguments: [{image: picture}, {sampler: {address: border}}, {texels: x, channels: 4}, {image: drawn}]
  - repeat: 3
    launch: {threads: 2}
    native:
      opencl:
        file: arguments.cl
        entry: add
        arguments: [{array: halves, count: 2}, {array: halves, count: 2}, {array: halves, count: 2}]
  - {kernel: "doubled[GID] = halves[GID];", launch: {threads: 2}}
