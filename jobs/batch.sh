# shellcheck shell=bash
# What every batch script starts with: the site's settings, the job's end, and the ways back into the queue.
set -euo pipefail

# shellcheck source=jobs/site.sh
source "$(dirname "${BASH_SOURCE[0]}")/site.sh"
export SLURM_WAIT=$RESIDUA_GRACE_SECONDS

# residua stops in time if it knows when the job ends. Slurm sets this itself from release 23.02 on.
if [[ -z ${SLURM_JOB_END_TIME:-} ]]; then
  SLURM_JOB_END_TIME=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs "$SLURM_JOB_ID" --format %e || true)
  export SLURM_JOB_END_TIME
fi

requeue() {
  if ((${SLURM_RESTART_COUNT:-0} < RESIDUA_MOST_REQUEUES)); then
    echo "requeueing job $SLURM_JOB_ID" >&2
    scontrol requeue "$SLURM_JOB_ID"
  else
    echo "job $SLURM_JOB_ID has had its $RESIDUA_MOST_REQUEUES requeues; submit it again to go on" >&2
  fi
}

# Usage: srun ... || requeue_if_checkpointed
# Ends the script with the exit code of srun. If that is 75, the job first goes back into the queue.
requeue_if_checkpointed() {
  local code=$?
  ((code != 75)) || requeue
  exit "$code"
}

# Usage: requeue_if_overdue CHECKPOINT_FOLDER
# For a stage that has no place to stop: requeues the job just before Slurm would end it for good. A job that has
# saved nothing new would only do the same again, and is left to end.
requeue_if_overdue() {
  [[ $SLURM_JOB_END_TIME =~ ^[0-9]+$ ]] || return 0
  local start
  start=$(date +%s)
  (
    sleep "$((SLURM_JOB_END_TIME - start > 10 ? SLURM_JOB_END_TIME - start - 10 : 0))" &
    trap 'kill $! 2>/dev/null; exit' TERM
    wait $! || exit
    [[ -z $(find "$(realpath -- "$1")" -name '*.ckpt' ! -name run.ckpt -newermt "@$start") ]] || requeue
  ) &
  # shellcheck disable=SC2064 # The id is that of the process just started.
  trap "kill $! 2>/dev/null || true" EXIT
}
