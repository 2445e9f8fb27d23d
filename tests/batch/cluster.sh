#!/usr/bin/env bash
# Runs a command beside a one-node Slurm that keeps its state in ./cluster. Start it with `unshare`, in network,
# host name and process namespaces of its own: the daemons then reach only their own loopback, and end with it.
set -euo pipefail
hostname localhost
ip link set lo up
# Slurm resolves no name, not even this one, on a host that has only 127.0.0.1.
ip address add 192.0.2.1/32 dev lo
mkdir -p cluster/state cluster/spool
export SLURM_CONF="$PWD/cluster/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=$PWD/cluster/state
SlurmdSpoolDir=$PWD/cluster/spool
SlurmctldPidFile=$PWD/cluster/slurmctld.pid
SlurmdPidFile=$PWD/cluster/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
END
slurmctld -D >cluster/slurmctld.log 2>&1 &
slurmd -D >cluster/slurmd.log 2>&1 &
timeout 120 "$@" || { tail -n 20 cluster/*.log >&2; exit 1; }
