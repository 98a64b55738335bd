"""Read the study, and log what was understood."""

from trivote.inputs.reading import read_study
from trivote.jobs import current_job
from trivote.preflight import check_settings

with current_job() as job:
    study = read_study(job.settings)
    print(*study.notes, *study.warnings, sep="\n")
    check_settings(study, job.params.to_check)
    job.save("study", study)
