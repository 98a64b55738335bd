"""Repeat the nested evaluation on one batch of permutations."""

from trivote.analysis import permuted_performance
from trivote.jobs import current_job
from trivote.plan import numbers_of

with current_job() as job:
    study, (training,) = job.load("study"), job.load("trainings")
    labellings = numbers_of(job.wildcards.numbers)
    job.save(
        "performances", [permuted_performance(study, training, job.settings, n) for n in labellings]
    )
