"""A Slurm cluster of two nodes in a scratch folder, on a network that has only a loopback interface."""

import ctypes
import fcntl
import os
import pathlib
import pwd
import shutil
import socket
import struct
import subprocess
import tempfile
import unittest

from interruption import wait_for

NODES = ["large", "small"]
SLURM_VARIABLES = ("SLURM", "SBATCH_", "SRUN_", "SINFO_", "SQUEUE_", "SCANCEL_", "SCONTROL_")
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"

CONFIGURATION = """\
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n/spool
TmpFS={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n/slurmd.pid
MailProg=/bin/true
MpiDefault=pmix
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
NodeName=large NodeHostname=localhost NodeAddr=127.0.0.1 Port=16818 CPUs=4 RealMemory=4096
NodeName=small NodeHostname=localhost NodeAddr=127.0.0.1 Port=16819 CPUs=1 RealMemory=4096
PartitionName=all Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


def enter_private_network() -> None:
    """Moves this process to a network that has only a loopback interface, as root or as any user."""
    new_user, new_host_name, new_network = 0x10000000, 0x04000000, 0x40000000
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None).unshare(new_network | new_host_name | (new_user if user != 0 else 0)) != 0:
        raise unittest.SkipTest("this system lets no user make a private network")
    if user != 0:
        pathlib.Path("/proc/self/setgroups").write_text("deny")
        pathlib.Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        pathlib.Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    socket.sethostname("localhost")
    set_flags, set_address, up = 0x8914, 0x8916, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))
        # The C library resolves no name for Slurm on a host whose only address is 127.0.0.1.
        address = struct.pack("16sH2x4s16x", b"lo", socket.AF_INET, socket.inet_aton("127.0.0.2"))
        fcntl.ioctl(handle, set_address, address)


class PrivateSlurm:
    """Its commands read only its own configuration, so they never reach a site's cluster."""

    def __init__(self) -> None:
        missing = [name for name in ["munged", "slurmctld", "slurmd", "sbatch"]
                   if shutil.which(name, path=SEARCH_PATH) is None]
        if missing:
            raise unittest.SkipTest(f"{', '.join(missing)} must be installed")
        enter_private_network()
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="slurm-"))
        self.daemons: dict[str, "subprocess.Popen[bytes]"] = {}
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith(SLURM_VARIABLES)}
        self.environment = {**inherited, "SLURM_CONF": str(self.folder / "slurm.conf"), "PATH": SEARCH_PATH}
        # The nodes share a host's name, so Open MPI's shared memory would confuse their ranks.
        self.environment.update(OMPI_MCA_btl="self,tcp", OMPI_MCA_btl_tcp_if_include="lo")

    def start(self) -> None:
        folder = self.folder
        user = pwd.getpwuid(os.geteuid()).pw_name
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, user=user))
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "state").mkdir()
        folder.chmod(0o711)
        self.launch("munge", "munged", "--foreground", f"--key-file={folder}/munge.key",
                    f"--socket={folder}/munge.socket", f"--pid-file={folder}/munge.pid",
                    f"--seed-file={folder}/munge.seed")
        wait_for("munged", lambda: self.is_running() and (folder / "munge.socket").exists())
        self.launch("controller", "slurmctld", "-D", "-c")
        wait_for("slurmctld", lambda: self.is_running() and "UP" in self.run("scontrol", "ping", check=False))
        for node in NODES:
            (folder / node / "spool").mkdir(parents=True)
            self.start_node(node)

    def launch(self, name: str, *command: str) -> None:
        with open(self.folder / f"{name}.log", "ab") as log:
            self.daemons[name] = subprocess.Popen(command, env=self.environment, cwd=self.folder,
                                                  stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def start_node(self, node: str) -> None:
        self.launch(node, "slurmd", "-D", "-N", node)
        state = ["sinfo", "--noheader", "--nodes", node, "--format", "%t"]
        wait_for(f"the node {node}", lambda: self.is_running() and self.run(*state) == "idle", 0.1)

    def lose_node(self, node: str) -> None:
        """Kills its daemon, and spares the controller the minutes that it takes to notice."""
        daemon = self.daemons.pop(node)
        daemon.kill()
        daemon.wait()
        self.run("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=Not responding")

    def is_running(self) -> bool:
        if any(daemon.poll() is not None for daemon in self.daemons.values()):
            logs = "\n".join(path.read_text() for path in sorted(self.folder.glob("*.log")))
            raise RuntimeError(f"a daemon has ended:\n{logs}")
        return True

    def run(self, *command: object, check: bool = True) -> str:
        done = subprocess.run(list(map(str, command)), env=self.environment, capture_output=True, text=True,
                              timeout=60, check=False)
        if check and done.returncode != 0:
            raise RuntimeError(f"{command}: {done.stderr}")
        return done.stdout.strip()

    def state(self, job: str) -> str:
        return self.run("squeue", "-h", "--states=all", "-j", job, "-o", "%T")

    def cancel_all(self) -> None:
        self.run("scancel", "--partition=all")
        wait_for("the jobs to end", lambda: self.run("squeue", "-h") == "", 0.1)

    def stop(self) -> None:
        for daemon in reversed(self.daemons.values()):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()
        shutil.rmtree(self.folder)
