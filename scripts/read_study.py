"""Read the study, and log what was understood."""

from trivote.inputs.reading import read_study
from trivote.jobs import current_job

with current_job() as job:
    study = read_study(job.settings)
    print(*study.notes, *study.warnings, sep="\n")
    job.save("study", study)
