"""Draw the figures, and write the page and the provenance."""

from trivote.jobs import current_job
from trivote.report.page import write_report
from trivote.results.provenance import provenance
from trivote.wiring import remove_leftovers

with current_job() as job:
    findings = job.load("findings")
    findings.tables |= job.load("enrichment") if job.has("enrichment") else {}
    record = provenance(job.settings, findings.checksums)
    job.save_json("provenance", record)
    write_report(findings, record, job.path("page"), job.path("figures"), job.threads)
    remove_leftovers(job.results, job.settings)
