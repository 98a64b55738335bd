rule permute:
    """Repeat the whole vote on a batch of label permutations."""
    input:
        study=rules.read_study.output.study,
        trainings=WORK / "trainings" / f"{MAIN}.joblib",
    output:
        runs=WORK / "permutations" / "{numbers}.joblib",
    log:
        LOGS / "permute_{numbers}.log",
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "permuting"),
    script:
        "../scripts/permute.py"


rule permute_evaluation:
    """Repeat the whole nested evaluation on a batch of label permutations."""
    input:
        study=rules.read_study.output.study,
        trainings=WORK / "trainings" / f"{MAIN}.joblib",
    output:
        performances=WORK / "nested_permutations" / "{numbers}.joblib",
    log:
        LOGS / "permute_evaluation_{numbers}.log",
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "nested"),
    script:
        "../scripts/permute_evaluation.py"
