# Four shards on runners that have gpuconform and a GPU, and a job that merges them.
# With --shard auto, GitLab's variables tell each job its shard. Leave that option out under
# parallel:matrix, where each job has another GPU or driver and must run every case.
conform:
  stage: test
  tags: [gpu]
  parallel: 4
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - gpuconform run --baseline baselines --require . --shard auto -o "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards/*/results.jsonl]

report:
  stage: test
  needs: [conform]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  script:
    - gpuconform report shards/* -o results
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit*.xml
