#!/usr/bin/env bats
# The shipped job array, on a Slurm of one node that listens on loopback.

load ../lib/common
load ../lib/null

free_port() {
    local port=$((20000 + RANDOM % 10000))
    while grep -qi ":$(printf %04x $port) " /proc/net/tcp; do
        port=$((port + 1))
    done
    echo $port
}

start_slurm() {
    PATH=$PATH:/usr/sbin
    type -P slurmctld slurmd sbatch munged >/dev/null || skip "Slurm and MUNGE are not installed"
    ((EUID == 0)) || skip "Slurm's daemons need root"
    mkdir state spool
    chmod 755 .
    export SLURM_CONF=$PWD/slurm.conf
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$PWD/munge.socket
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
    (umask 077 && head -c 128 /dev/urandom >munge.key)
    munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
        --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" 3>&- &
    timeout 60 bash -c 'until [[ -S munge.socket ]]; do sleep 0.1; done'
    slurmctld -D 3>&- &
    slurmd -D -N node 3>&- &
    timeout 60 bash -c 'until sinfo -h -o %t | grep -qx idle; do sleep 0.2; done'
}

# Waits for the job, and prints its exit status.
status_of() {
    timeout 300 bash -c "while squeue -h -j $1 | grep -q .; do sleep 0.2; done"
    scontrol show job "$1" | grep -oP ' ExitCode=\K\d+'
}

@test "a job array and its merge give the whole run" {
    start_slurm
    local options=(--driver "$driver" "${three[@]}" --no-batch) job
    export GPUCONFORM=$gpuconform
    exits 0 "$gpuconform" run "${options[@]}" -o whole
    job=$("$source_dir/nightly/slurm/submit.sh" night 3 "${options[@]}")
    assert_equal "$(status_of "$job")" 0
    assert_equal "$(verdicts night/report)" "$(verdicts whole)"

    rm -r night/shards/2
    job=$(sbatch --parsable -o merge.log "$source_dir/nightly/slurm/merge.sbatch" night)
    assert_equal "$(status_of "$job")" 1
    has merge.log 'missing: shard 2/3'
    job=$("$source_dir/nightly/slurm/submit.sh" night 3 "${options[@]}")
    assert_equal "$(status_of "$job")" 0
    [[ ! -e night/shards/1/earlier ]] || fail "a finished shard was run again"
    job=$("$source_dir/nightly/slurm/submit.sh" night 3 "${options[@]}")
    assert_equal "$(status_of "$job")" 0
    job=$(GPUCONFORM=$PWD/never-starts "$source_dir/nightly/slurm/submit.sh" night 3 "${options[@]}")
    assert_equal "$(status_of "$job")" 127
    exits 64 bash "$source_dir/nightly/slurm/merge.sbatch" night
    assert_equal "$(find night/earlier-*/shards -name results.jsonl | wc -l)" 6

    # Slurm's own variables name the shard too.
    # shellcheck disable=SC2016
    sbatch --wait --array=10-20:5 -o 'list-%a' --wrap '"$GPUCONFORM" list --shard auto'
    assert_equal "$(cat list-15)" "$("$gpuconform" list --shard 2/3)"
}
