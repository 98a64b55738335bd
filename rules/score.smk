rule score:
    """Score one batch of resamples of a part's training sets."""
    input:
        study=rules.read_study.output.study,
        trainings=rules.preprocess.output.trainings,
    output:
        ballots=WORK / "ballots" / "{part}" / "{numbers}.joblib",
    log:
        LOGS / "score_{part}_{numbers}.log",
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "scoring"),
    script:
        "../scripts/score.py"
