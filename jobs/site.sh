# shellcheck shell=bash
# The one file to edit for a cluster. Source it in the shell that you submit from; every job reads it again.
# A variable that is already set keeps its value.

# What sbatch must know. Remove the # from those that your site asks for.
# export SBATCH_ACCOUNT=my-project
# export SBATCH_PARTITION=compute
# export SBATCH_QOS=normal

# What residua was built against.
# module load gcc openmpi hdf5 trilinos

# How srun starts MPI ranks, if the site's default does not; "srun --mpi=list" gives the choices.
# export SLURM_MPI_TYPE=pmix

RESIDUA_HOME=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
export RESIDUA_HOME
if [[ $RESIDUA_HOME == */share/residua && ! -e $RESIDUA_HOME/CMakeLists.txt ]]; then
  export RESIDUA=${RESIDUA:-${RESIDUA_HOME%/share/residua}/bin/residua}
else
  export RESIDUA=${RESIDUA:-$RESIDUA_HOME/build/bin/residua}
fi

# How often a job may go back into the queue, so that one that makes no headway ends.
export RESIDUA_MOST_REQUEUES=${RESIDUA_MOST_REQUEUES:-20}

# How long ranks may outlive the first one to end. MPI does not always notice a killed rank, and would wait for ever.
export RESIDUA_GRACE_SECONDS=${RESIDUA_GRACE_SECONDS:-60}
