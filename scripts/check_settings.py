"""Hold the settings against the study."""

from trivote.jobs import current_job
from trivote.preflight import check_settings

with current_job() as job:
    job.save("remarks", check_settings(job.load("study"), job.settings))
