"""Write out the model, in terms of each feature's preprocessed value z."""

import pandas as pd

from trivote.results.findings import Findings


def _linear(left: str, intercept: float, panel: pd.DataFrame, column: str = "weight") -> str:
    terms = (
        f" {'−' if weight < 0 else '+'} {abs(weight):.3g} × z({feature})"
        for feature, weight in zip(panel.feature, panel[column], strict=True)
    )
    return f"{left} = {intercept:.3g}{''.join(terms)}"


def equation(findings: Findings) -> list[str]:
    """Give the lines of the model's equation."""
    predictor, panel = findings.model["predictor"], findings.tables["panel"]
    if predictor["kind"] == "forest":
        return [
            f"answer = the mean over {len(predictor['roots'])} trees of the leaf that z reaches"
        ]
    if predictor["kind"] == "lssvm":
        kernel = f"exp(−|z − z(i)|² / {predictor['sig2']:.4g})"
        return [f"score = b + Σ α(i) × {kernel}, over the samples i (gam = {predictor['gam']:.4g})"]
    outcome, classes = findings.summary["outcome"], list(findings.summary["classes"])
    intercepts = predictor["intercepts"]
    if not classes:
        left = "log relative hazard" if outcome["kind"] == "survival" else outcome["name"]
        return [_linear(left, intercepts[0], panel)]
    if len(classes) == 2:
        positive = classes.index(outcome["positive"])
        intercept = intercepts[positive] - intercepts[1 - positive]
        return [_linear(f"log odds of {outcome['positive']}", intercept, panel)]
    scores = [
        _linear(f"score({name})", intercept, panel, f"weight_{name}")
        for name, intercept in zip(classes, intercepts, strict=True)
    ]
    return [*scores, "probability(class) = exp(score(class)) / Σ exp(score)"]
