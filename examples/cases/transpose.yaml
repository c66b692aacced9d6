# yaml-language-server: $schema=../case.schema.json
format: 1
name: transpose
description: >
  A SPIR-V binary on a launch of two axes. The other APIs have no kernel, and skip the case.
  The binary is from: glslangValidator -V transpose.comp -o transpose.spv
dtypes: [i32]
inputs:
  source: {range: 8, shape: [2, 4]}
outputs:
  result:
    expect: [[0, 4], [1, 5], [2, 6], [3, 7]]
native:
  spirv:
    file: transpose.spv
    entry: main
    arguments: [result, source]
    launch: {threads: [4, 2]}
