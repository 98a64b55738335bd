# Needs the `slurm` extra. The rules ask for memory and time by the size of the data, and
# for twice as much on each retry.
executor: slurm
jobs: 100
retries: 2
latency-wait: 60
scheduler: greedy
# Jobs of about five minutes, so that the queue is not flooded with short ones.
config:
  - "jobs={seconds_per_job: 300}"
# Name your account and partition here, if the cluster has no default for them.
# default-resources:
#   slurm_account: my_account
#   slurm_partition: short
