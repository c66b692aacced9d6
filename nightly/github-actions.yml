# Four shards on runners that have gpuconform and a GPU, and a job that merges them.
name: gpuconform
on:
  schedule:
    - cron: "0 2 * * *"

jobs:
  conform:
    runs-on: [self-hosted, gpu]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: >
          gpuconform run --baseline baselines --require .
          --shard ${{ matrix.shard }}/4 -o results
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: results/results.jsonl

  report:
    runs-on: [self-hosted]
    needs: conform
    if: always()
    steps:
      - run: rm -rf shards results
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: gpuconform report shards/* -o results
      - run: cat results/gaps.md >>"$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: results
