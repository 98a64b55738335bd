wildcard_constraints:
    part=r"main|times|folds-\d+-of-\d+",
    numbers=r"\d+-\d+",


rule read_study:
    """Read the matrices and the sample sheet, and stop at any mistake before scoring starts."""
    input:
        paths.study_files(SETTINGS),
    output:
        study=WORK / "study.joblib",
    log:
        LOGS / "read_study.log",
    localrule: PLAN.small
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "reading"),
        # Snakemake does not track a param that takes `input`: these are only checked, not used.
        to_check=lambda wildcards, input: SETTINGS,
    script:
        "../scripts/read_study.py"


rule check_settings:
    """Hold the settings against the study again whenever they change, and keep the remarks."""
    input:
        study=rules.read_study.output.study,
        gene_sets=paths.enrichment_files(SETTINGS),
    output:
        remarks=WORK / "remarks.joblib",
    log:
        LOGS / "check_settings.log",
    priority: 2
    localrule: PLAN.small
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "all"),
    script:
        "../scripts/check_settings.py"


rule preprocess:
    """Make a part's training sets, and fit the preprocessing on each."""
    input:
        study=rules.read_study.output.study,
    output:
        trainings=WORK / "trainings" / "{part}.joblib",
    log:
        LOGS / "preprocess_{part}.log",
    localrule: PLAN.small
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=lambda wildcards: wiring.needs(
            SETTINGS, "folds" if "folds" in wildcards.part else "main"
        ),
    script:
        "../scripts/preprocess.py"
