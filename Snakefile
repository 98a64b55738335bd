# TriVote: biomarkers from omics data. config/README.md lists the settings.

import sys
import time
from pathlib import Path

from snakemake.utils import min_version

min_version("9.10")

# The package lies beside this file in a checkout, and around it in an installed copy.
HERE = Path(str(workflow.current_basedir)).absolute()
sys.path.append(str(HERE / "src" if (HERE / "src").is_dir() else HERE.parent.parent))

from trivote import paths, wiring
from trivote.errors import InputError, marked
from trivote.plan import MAIN, TIMES, make_plan

try:
    SETTINGS = wiring.load_settings(config, HERE)
except InputError as error:
    raise WorkflowError(marked(str(error))) from None

wiring.quote_python()
PLAN, STARTED = make_plan(SETTINGS), time.time()
RESULTS = Path(SETTINGS["results"])
WORK, LOGS = RESULTS / "work", RESULTS / "logs"
RESOURCES = {"mem_mb": wiring.growing(PLAN.memory_mb), "runtime": wiring.growing(PLAN.job_minutes)}
WANTED = wiring.optional_tables(SETTINGS)


include: "rules/preprocess.smk"
include: "rules/score.smk"
include: "rules/vote.smk"
include: "rules/permute.smk"
include: "rules/evaluate.smk"
include: "rules/enrich.smk"
include: "rules/report.smk"


localrules:
    all,
    tally_votes,
    enrich,


rule all:
    default_target: True
    input:
        rules.tabulate.output.features,
        rules.report.output,


onerror:
    wiring.repeat_errors(LOGS, STARTED)
