# yaml-language-server: $schema=../case.schema.json
format: 1
name: group_sum
description: A tree in work-group memory, with a second output that atomics change in place.
dtypes: [i32, u32]
inputs:
  x: {range: 256}
outputs:
  sums: {expect: [2016, 6112, 10208, 14304]}
  total: {initial: [100], expect: [32740]}
shared:
  tile: {count: 64}
launch: {groups: 4, group_size: 64}
kernel: |
  tile[LID] = x[GID];
  for (u32 stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
      BARRIER();
      if (LID < stride)
          tile[LID] += tile[LID + stride];
  }
  if (LID == 0u) {
      sums[GROUP_ID] = tile[0];
      atomic_add(total[0], tile[0]);
  }
