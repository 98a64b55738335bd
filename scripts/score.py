"""Score one batch of resamples."""

from trivote.jobs import current_job
from trivote.plan import numbers_of
from trivote.selection.scoring import score

with current_job() as job:
    study, numbers = job.load("study"), numbers_of(job.wildcards.numbers)
    job.save("ballots", [score(study, t, job.settings, numbers) for t in job.load("trainings")])
