#!/usr/bin/env bash
# Run a command beside a one-node SLURM of its own. Needs root, slurmctld, slurmd, munge and ip.
# New namespaces hide the machine's own SLURM, and end every daemon with the command.
set -euo pipefail
if [ $$ != 1 ]; then
  exec unshare --net --uts --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
for folder in /etc/slurm /etc/munge /run /var/lib/munge /var/log/munge; do
  mount -t tmpfs -o mode=755 none "$folder"
done
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir -p /run/munge /run/slurm/{state,spool}
(umask 077 && head -c 1024 /dev/urandom > /etc/munge/munge.key)
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=all Nodes=localhost Default=YES
CONF
munged --force
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'
"$@"
echo "SLURM completed $(squeue --noheader --states=COMPLETED | wc -l) jobs"
