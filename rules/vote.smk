rule tally_votes:
    """Join a part's ballots."""
    input:
        ballots=lambda wildcards: expand(
            rules.score.output.ballots,
            part=wildcards.part,
            numbers=PLAN.resample_batches[wildcards.part],
        ),
    output:
        tallies=WORK / "tallies" / "{part}.joblib",
    log:
        LOGS / "tally_votes_{part}.log",
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=lambda wildcards: {"batches": list(PLAN.resample_batches[wildcards.part])},
    script:
        "../scripts/tally_votes.py"
