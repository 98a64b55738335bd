"""Join the batches of ballots of each of a part's training sets."""

from trivote.jobs import current_job
from trivote.selection.ballots import tally_layers

with current_job() as job:
    by_training_set = zip(*job.load_all("ballots"), strict=True)
    job.save("tallies", [tally_layers(batches) for batches in by_training_set])
