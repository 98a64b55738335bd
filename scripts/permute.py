"""Repeat the vote on one batch of permutations."""

from trivote.jobs import current_job
from trivote.plan import numbers_of
from trivote.selection.scoring import permute

with current_job() as job:
    (training,), labellings = job.load("trainings"), numbers_of(job.wildcards.numbers)
    job.save("runs", permute(job.load("study"), training, job.settings, labellings))
