baselinesdir = $(pkgdatadir)/baselines
dist_baselines_DATA = nightly/baselines/opencl-pocl-cpu.csv nightly/baselines/vulkan-llvmpipe.csv

nightlydir = $(docdir)/nightly
dist_nightly_DATA = nightly/Jenkinsfile nightly/github-actions.yml nightly/gitlab-ci.yml
slurmdir = $(nightlydir)/slurm
dist_slurm_SCRIPTS = nightly/slurm/submit.sh
dist_slurm_DATA = nightly/slurm/merge.sbatch nightly/slurm/shard.sbatch
