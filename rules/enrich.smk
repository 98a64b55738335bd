rule enrich:
    """Test the markers against gene sets and known markers."""
    input:
        findings=rules.tabulate.output.findings,
        gene_sets=paths.enrichment_files(SETTINGS),
    output:
        **{
            name: RESULTS / f"{name}.tsv"
            for name in ("enrichment", "known_markers")
            if WANTED[name]
        },
        tables=WORK / "enrichment.joblib",
    log:
        LOGS / "enrich.log",
    conda:
        "../envs/trivote.yaml"
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "enrichment"),
    script:
        "../scripts/enrich.py"
