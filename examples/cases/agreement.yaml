# yaml-language-server: $schema=../case.schema.json
format: 1
name: hash
description: >
  Where no reference is at hand, the devices check each other. With one device this is a skip.
dtypes: [u32]
inputs:
  key:
    concat: [edges, {random: {seed: 7}, count: 4096}]
outputs:
  mixed: {agree: true}
kernel: |
  T h = key[GID];
  for (u32 turn = 0u; turn < 4u; turn++)
      h = (h ^ (h >> 15u)) * 2654435761u + mul_hi(h, 40503u) + popcount(h);
  mixed[GID] = h;
