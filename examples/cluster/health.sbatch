#!/usr/bin/env bash
# A health check: every GPU of the job runs every case, and the merged report names any that is
# wrong or slow. Leave out --replicate to split the cases among the GPUs.
#
#   sbatch --nodes=4 health.sbatch [CONFIG]
#
# A job that is requeued keeps its id, and so goes on from where it stopped. If it gets other GPUs,
# --replicate refuses that: submit it anew.
#
#SBATCH --job-name=gpuharness
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=8
#SBATCH --time=20
set -u
out=gpuharness-$SLURM_JOB_ID

# A task that fails must not end the others. The merge gives the verdict.
srun --kill-on-bad-exit=0 --wait=0 --output="$out.%t.log" \
  gpuharness run "${1:-builtin:ci}" --shard auto --replicate --resume --out "$out"
gpuharness merge "$out" --out "$out"
