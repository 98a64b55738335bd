"""Choose, fit and try the panel on each of a part's training sets."""

from trivote.jobs import current_job
from trivote.modelling.fitting import fit_panel

with current_job() as job:
    study, trainings = job.load("study"), job.load("trainings")
    tallies = job.load("tallies") if job.has("tallies") else [[]] * len(trainings)
    pairs = zip(trainings, tallies, strict=True)
    job.save("fits", [fit_panel(study, *pair, job.settings) for pair in pairs])
