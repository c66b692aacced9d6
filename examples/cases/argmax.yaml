# yaml-language-server: $schema=../case.schema.json
format: 1
name: argmax
description: >
  Each thread finds the largest value of one row, and its place. The kernel has a struct, a function,
  a vector load and a run-time index into the vector's lanes.
dtype: f32
inputs:
  rows: [[1, 7, 3, 2, 7, 0, 5, 6], [-4, -3, -9, -8, -2, -6, -5, -1]]
outputs:
  largest: {expect: [7, -1]}
  place: {dtype: u32, expect: [1, 7]}
launch: {threads: 2}
kernel: |
  struct Best { f32 value; u32 index; };

  Best better(Best best, f32 value, u32 index)
  {
      if (value > best.value)
          return Best(value, index);
      return best;
  }

  Best best = { LITERAL(lowest), 0u };
  for (u32 part = 0u; part < 2u; part++) {
      f32x4 four = LOAD(f32x4, rows, 2u * GID + part);
      for (u32 lane = 0u; lane < 4u; lane++)
          best = better(best, four[lane], 4u * part + lane);
  }
  largest[GID] = best.value;
  place[GID] = best.index;
