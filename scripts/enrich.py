"""Test the markers against gene sets."""

from trivote.enrichment.overlap import enrich
from trivote.jobs import current_job

with current_job() as job:
    tables = enrich(job.load("findings").tables["features"], job.settings)
    for name, table in tables.items():
        job.save_table(name, table)
    job.save("tables", tables)
