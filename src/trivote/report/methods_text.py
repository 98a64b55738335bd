"""The methods paragraph, the model's equation and the references, from the settings used."""

from typing import Any

from trivote.config import ELIMINATION, TRIVOTE, Settings, scorers_used
from trivote.errors import counted
from trivote.results.findings import Findings

_SCORERS = {
    "f_test": "the F-test",
    "lasso": "an L1-penalised linear model",
    "forest": "a random forest ({trees} trees of depth {depth})",
    "elastic_net": "an elastic net (L1 ratio {l1_ratio})",
    "fm": "the class-specific measure FM",
    "fm_published": "the class-specific measure FM in its published form",
}
_VOTES = {
    "weighted": "the best {top_n} by combined score",
    "majority": "the features in the best {top_n} of most scorers",
    "unanimous": "the features in the best {top_n} of every scorer",
    "threshold": "the features with a combined score above {vote_threshold}",
    "elbow": "the features above the elbow of the sorted combined scores",
}
_MODELS = {
    "classes": "class-balanced L2 logistic regression",
    "continuous": "ridge regression",
    "survival": "a ridge-penalised Cox model",
    "lssvm": "a least-squares support vector machine with a Gaussian kernel",
    "forest": "a random forest",
}


def _joined(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def _scorer(name: str, options: Settings) -> str:
    return (
        _SCORERS[name].format(**options)
        if name in _SCORERS
        else f"the scorer {name.rpartition(':')[2]}"
    )


def _data(summary: dict[str, Any]) -> list[str]:
    outcome, n_training = summary["outcome"], summary["n_training_samples"]
    kinds = {"continuous": "continuous", "survival": f"survival, {outcome['n_events']} events"}
    kind = kinds.get(outcome["kind"]) or ", ".join(
        f"{n} {name}" for name, n in summary["classes"].items()
    )
    sentences = [
        f"We analysed {counted(summary['n_samples'], 'sample')} for the outcome {outcome['name']} ({kind})."
    ]
    if n_training < summary["n_samples"]:
        sentences.append(
            f"Of these, {n_training} were used for training, and the rest only to test the final model."
        )
    for name, layer in summary["layers"].items():
        sentences.append(
            f"Of {counted(layer['n_features'], 'feature')} in the layer {name} ({layer['type']}), "
            f"{layer['n_kept']:,} passed preprocessing ({layer['steps']})."
        )
    if summary["adjusted_for"]:
        sentences.append(
            f"The effects of {_joined(summary['adjusted_for'])} were regressed out, and labels were permuted within their strata."
        )
    if summary["n_training_subjects"] < n_training:
        sentences.append(
            f"The {summary['n_training_subjects']} subjects were split, resampled and permuted as wholes."
        )
    return sentences


def _vote(summary: dict[str, Any], settings: Settings) -> list[str]:
    options, permutation = settings["selection"], settings["permutation"]
    draws = {"bootstrap": "bootstrap resamples", "half": "half-samples"}[options["resampling"]]
    weights = {
        "equal": "equal weights",
        "learned": "weights learned from out-of-bag likelihood",
    }.get(str(options["weights"]), f"the weights {options['weights']}")
    rule = _VOTES[options["vote"]].format(
        **options | {"top_n": " / ".join(map(str, summary["top_n"]))}
    )
    sentences = [
        f"In each of {options['resamples']} {draws}, features were scored by {_joined([_scorer(name, options) for name in options['scorers']])}; "
        f"the scores were scaled and averaged with {weights}, and {rule} received a vote."
    ]
    if permutation["count"]:
        sentences.append(
            f"The procedure was repeated on {permutation['count']} permutations of the outcome ({permutation['resamples']} resamples each), "
            "which gave q-values for each feature's frequency of votes, weighted by its F-test evidence."
        )
    cut = (
        f"a frequency of at least {options['threshold']}"
        if options["threshold"]
        else f"q ≤ {options['fdr']}"
    )
    return [*sentences, f"Markers were the features with {cut} (n = {summary['n_markers']})."]


def _panel(summary: dict[str, Any], settings: Settings) -> list[str]:
    method, panel, search = (
        settings["selection"]["method"],
        settings["panel"],
        settings["elimination"],
    )
    stop = (
        "a full search" if search["tolerance"] is None else f"a tolerance of {search['tolerance']}"
    )
    eliminated = f"random-forest backward elimination ({search['drop']:.0%} dropped a round, {stop}, {counted(search['repeats'], 'repeat')})"
    sizes = {
        "auto": "the fewest within 0.01 of the best out-of-bag performance",
        "elimination": f"shrunk by {eliminated}",
    }
    size = (
        f"those with a frequency of at least {panel['min_frequency']}"
        if panel["min_frequency"]
        else sizes.get(panel["size"], "a fixed number")
    )
    ranking = "the vote" if method == TRIVOTE else _scorer(method, settings["selection"])
    how = (
        f"by {eliminated}"
        if method == ELIMINATION
        else f"from the top of the ranking by {ranking} ({size})"
    )
    forced = (
        f", with {_joined(list(map(str, panel['include'])))} forced in" if panel["include"] else ""
    )
    model = _MODELS.get(panel["classifier"]) or _MODELS[summary["outcome"]["kind"]]
    return [
        f"A panel of {counted(summary['panel_size'], 'feature')} was chosen {how}{forced}, and fitted by {model}."
    ]


def _evaluation(settings: Settings) -> list[str]:
    folds, repeats = settings["evaluation"]["folds"], settings["evaluation"]["repeats"]
    if not folds:
        return []
    scheme = (
        "leave-one-out"
        if folds == "leave_one_out"
        else f"{folds}-fold" + f", {repeats} times repeated" * (repeats > 1)
    )
    return [
        f"Performance was estimated by nested {scheme} cross-validation, with preprocessing, selection and fitting repeated "
        "in each training fold; 95% intervals are from a Bayesian bootstrap over subjects, widened for the overlap of the folds."
    ]


def paragraph(findings: Findings, settings: Settings, version: str) -> str:
    """Describe the analysis for a paper's methods section."""
    summary = findings.summary
    sentences = _data(summary) + (
        _vote(summary, settings) if settings["selection"]["method"] == TRIVOTE else []
    )
    sentences += _panel(summary, settings) + _evaluation(settings)
    if len(sets := findings.tables.get("enrichment", ())):
        sentences.append(
            f"{counted(len(sets), 'gene set')} were tested by the one-sided hypergeometric test against the measured genes, with Benjamini-Hochberg correction."
        )
    return " ".join(
        [*sentences, f"The analysis used TriVote {version} with the seed {settings['seed']}."]
    )


def equation(findings: Findings) -> list[str]:
    """Write out the model, in terms of each feature's preprocessed value z."""
    predictor, outcome, panel = (
        findings.model["predictor"],
        findings.summary["outcome"],
        findings.tables["panel"],
    )
    if predictor["kind"] == "forest":
        return [
            f"answer = the mean over {len(predictor['roots'])} trees of the leaf that z reaches"
        ]
    if predictor["kind"] == "lssvm":
        return [
            f"score = b + Σ α(i) × exp(−|z − z(i)|² / {predictor['sig2']:.4g}), over the training samples i (gam = {predictor['gam']:.4g})"
        ]
    classes, intercepts = list(findings.summary["classes"]), predictor["intercepts"]
    lines = [
        (f"score({name})", f"weight_{name}", b)
        for name, b in zip(classes, intercepts, strict=False)
    ]
    if len(classes) == 2:
        positive = classes.index(outcome["positive"])
        lines = [
            (
                f"log odds of {outcome['positive']}",
                "weight",
                intercepts[positive] - intercepts[1 - positive],
            )
        ]
    elif not classes:
        lines = [
            (
                "log relative hazard" if outcome["kind"] == "survival" else outcome["name"],
                "weight",
                intercepts[0],
            )
        ]
    return [
        f"{left} = {intercept:.3g}"
        + "".join(
            f" {'−' if w < 0 else '+'} {abs(w):.3g} × z({f})"
            for f, w in zip(panel.feature, panel[column], strict=True)
        )
        for left, column, intercept in lines
    ] + ["probability(class) = exp(score(class)) / Σ exp(score)"] * (len(classes) > 2)


def references(findings: Findings, settings: Settings) -> list[str]:
    """List the sources of the methods that this run used."""
    used, summary = set(scorers_used(settings)), findings.summary
    method = settings["selection"]["method"]
    relevant = {
        "Meinshausen and Bühlmann (2010), stability selection.": method == TRIVOTE,
        "Tusher, Tibshirani and Chu (2001), false discovery rates by permutation.": summary[
            "permutation_p"
        ],
        "Tibshirani (1996), the lasso.": "lasso" in used,
        "Breiman (2001), random forests.": "forest" in used or method == ELIMINATION,
        "Yang, Liu and Li (2012), the class-specific feature measure.": used
        & {"fm", "fm_published"},
        "Díaz-Uriarte and Alvarez de Andrés (2006), and Genuer, Poggi and Tuleau-Malot (2010), variable selection with forests.": summary[
            "elimination_error"
        ]
        is not None,
        "Suykens and Vandewalle (1999), least-squares support vector machines.": settings["panel"][
            "classifier"
        ]
        == "lssvm",
        "Nogueira, Sechidis and Brown (2018), the stability of feature selection.": summary[
            "stability"
        ]
        is not None,
        "Benjamini and Hochberg (1995), the false discovery rate.": True,
    }
    return [reference for reference, applies in relevant.items() if applies]
