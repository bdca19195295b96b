# shellcheck shell=bash
# What every batch script starts with: the site's settings, the job's end, and a way back into the queue.
set -euo pipefail

# shellcheck source=jobs/site.sh
source "$(dirname "${BASH_SOURCE[0]}")/site.sh"

# residua stops in time if it knows when the job ends. Slurm sets this itself from release 23.02 on.
if [[ -z ${SLURM_JOB_END_TIME:-} ]]; then
  SLURM_JOB_END_TIME=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs "$SLURM_JOB_ID" --format %e || true)
  export SLURM_JOB_END_TIME
fi

# Usage: srun ... || requeue_if_checkpointed
# Ends the script with the exit code of srun. If that is 75, the job first goes back into the queue.
requeue_if_checkpointed() {
  local code=$? requeues=${SLURM_RESTART_COUNT:-0}
  if ((code == 75 && requeues < RESIDUA_MOST_REQUEUES)); then
    echo "requeueing job $SLURM_JOB_ID" >&2
    scontrol requeue "$SLURM_JOB_ID"
  elif ((code == 75)); then
    echo "job $SLURM_JOB_ID was requeued $requeues times and is not done; submit it again to go on" >&2
  fi
  exit "$code"
}
