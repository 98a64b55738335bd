"""Write the result tables, the summary and the model."""

from trivote.jobs import current_job
from trivote.results.assembly import Stages, assemble

with current_job() as job:
    stages = Stages.of_parts(
        *map(job.load_all, ("trainings", "tallies", "permutations", "fits", "nested"))
    )
    findings = assemble(job.load("study"), stages, job.load("remarks"), job.settings)
    for name, table in findings.tables.items():
        job.save_table(name, table)
    job.save_json("summary", findings.summary)
    job.save_json("model", findings.model, indent=None)
    job.save("findings", findings)
