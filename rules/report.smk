rule report:
    """Draw the figures and write the page."""
    input:
        findings=rules.tabulate.output.findings,
        enrichment=rules.enrich.output.tables if paths.enrichment_files(SETTINGS) else [],
    output:
        page=RESULTS / "report.html",
        provenance=RESULTS / "provenance.json",
        figures=report(
            directory(RESULTS / "figures"),
            patterns=["{figure}.png"],
            caption="caption.rst",
            category="Figures",
            labels={"figure": "{figure}"},
        ),
    log:
        LOGS / "report.log",
    localrule: PLAN.small
    conda:
        "../envs/trivote.yaml"
    threads: 4
    resources:
        **RESOURCES,
    params:
        settings=wiring.needs(SETTINGS, "all"),
        captions=wiring.captions(),
    script:
        "../scripts/report.py"
