"""Fit the preprocessing on each of a part's training sets."""

from trivote.jobs import current_job
from trivote.sampling.splits import part_splits
from trivote.sampling.training import prepare

with current_job() as job:
    study = job.load("study")
    splits = part_splits(study, job.settings, job.wildcards.part)
    job.save("trainings", [prepare(study, split, job.settings["seed"]) for split in splits])
