rule fit_panels:
    """Choose and fit the panel on each of a part's training sets, and predict what it held out."""
    input:
        study=rules.read_study.output.study,
        trainings=rules.preprocess.output.trainings,
        tallies=rules.tally_votes.output.tallies if PLAN.resample_batches[MAIN] else [],
    output:
        fits=WORK / "fits" / "{part}.joblib",
    log:
        LOGS / "fit_panels_{part}.log",
    priority: 1
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "fitting"),
    script:
        "../scripts/fit_panels.py"


rule tabulate:
    """Call the markers, measure the performance, and write the result tables."""
    input:
        study=rules.read_study.output.study,
        remarks=rules.check_settings.output.remarks,
        trainings=expand(
            rules.preprocess.output.trainings, part=[MAIN] + [TIMES] * WANTED["time_points"]
        ),
        tallies=expand(
            rules.tally_votes.output.tallies,
            part=[part for part in (MAIN, TIMES) if PLAN.resample_batches.get(part)],
        ),
        permutations=expand(rules.permute.output.runs, numbers=PLAN.permutation_batches),
        nested=expand(rules.permute_evaluation.output.performances, numbers=PLAN.nested_batches),
        fits=expand(rules.fit_panels.output.fits, part=[MAIN, *PLAN.fold_parts]),
    output:
        **{name: RESULTS / f"{name}.tsv" for name in ("time_points", "distances") if WANTED[name]},
        features=RESULTS / "features.tsv",
        markers=RESULTS / "markers.tsv",
        panel=RESULTS / "panel.tsv",
        performance=RESULTS / "performance.tsv",
        predictions=RESULTS / "predictions.tsv",
        summary=RESULTS / "summary.json",
        model=RESULTS / "model.json",
        findings=WORK / "findings.joblib",
    log:
        LOGS / "tabulate.log",
    localrule: PLAN.small
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "analysis"),
    script:
        "../scripts/tabulate.py"
