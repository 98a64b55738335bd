# Snakemake loads this with every run, and it overrides --profile: keep it to the scheduler.
scheduler: greedy
