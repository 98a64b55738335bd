"""Check a config against the schema and fill in its defaults.

The Snakefile imports this module, so it may use only what Snakemake itself brings.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from trivote.errors import InputError, suggestion
from trivote.sources import PACKAGE

Settings = dict[str, Any]
TRIVOTE, ELIMINATION = "trivote", "rf_elimination"

_TYPE_WORDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "array": "a list such as [a, b]",
    "object": "keys with values",
}
_BOUND_WORDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "minItems": "{} or more items",
    "uniqueItems": "no repeats",
}


@cache
def schema() -> Settings:
    """Load the one description of all settings."""
    loaded: Settings = yaml.safe_load((PACKAGE / "config.schema.yaml").read_bytes())
    return loaded


def default(key: str) -> Any:
    """Look up the default of a dotted key."""
    node = schema()
    for part in key.split("."):
        node = node["properties"][part]
    return deepcopy(node["default"])


def assign(config: Settings, key: str, value: Any) -> None:
    """Set a dotted key, making the sections on the way."""
    *sections, last = key.split(".")
    for section in sections:
        if not isinstance(config.get(section), dict):
            config[section] = {}
        config = config[section]
    config[last] = value


def read_config(path: str) -> Settings:
    """Read a YAML config, as it stands."""
    try:
        config = yaml.safe_load(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise InputError(
            f"{path}: this is not valid YAML ({cause}). Check its indents and colons."
        ) from None
    if not isinstance(config, dict | None):
        raise InputError(f"{path}: this is no config. Write it as `key: value` lines.")
    return config or {}


def allowed_values(node: Settings) -> str:
    """Say in words what a schema node accepts."""
    if "anyOf" in node:
        return " or ".join(allowed_values(option) for option in node["anyOf"])
    if "const" in node or "enum" in node:
        options = node.get("enum") or [node["const"]]
        return " or ".join(f"`{option}`" for option in options if option is not None)
    kinds = [node["type"]] if isinstance(node["type"], str) else node["type"]
    words = " or ".join(_TYPE_WORDS[kind] for kind in kinds if kind != "null")
    bounds = [phrase.format(node[key]) for key, phrase in _BOUND_WORDS.items() if key in node]
    return f"{words} ({', '.join(bounds)})" if bounds else words


def keys(node: Settings | None = None, prefix: str = "") -> Iterator[tuple[str, Settings]]:
    """List every dotted key with its schema node."""
    node = node or schema()
    named = node.get("additionalProperties")
    children = {"NAME": named} if named and "properties" in named else node.get("properties", {})
    for name, child in children.items():
        yield prefix + name, child
        yield from keys(child, f"{prefix}{name}.")


def _completed(value: Any, node: Settings) -> Any:
    """Copy a value with its defaults filled in, and plain slips of type put right."""
    options = [node, *node.get("anyOf", [])]
    kinds = str([option.get("type") for option in options])
    choices = [choice for option in options for choice in option.get("enum", [])]
    if value is None and node.get("default") == {}:
        value = {}
    if isinstance(value, Mapping):
        known, named = node.get("properties", {}), node.get("additionalProperties") or {}
        given = {key: child["default"] for key, child in known.items() if "default" in child}
        given.update((str(key), child) for key, child in value.items())
        return {key: _completed(child, known.get(key, named)) for key, child in given.items()}
    if isinstance(value, list | tuple):
        return [_completed(item, node.get("items", {})) for item in value]
    if isinstance(value, PathLike) or (isinstance(value, str) and value.startswith("~/")):
        return str(Path(value).expanduser())
    if isinstance(value, int | float) and node.get("type") in ("string", ["string", "null"]):
        return str(value)  # a column named 2020
    if hasattr(value, "tolist"):  # NumPy's numbers, as a grid search passes them
        return _completed(value.tolist(), node)
    if isinstance(value, str) and "string" not in kinds and value not in choices:
        # YAML reads 1e-2 as text, and Snakemake's --config leaves nested values as text.
        words = {"true": True, "false": False, "null": None}
        try:
            value = words[value.lower()] if value.lower() in words else float(value)
        except ValueError:
            return [item.strip() for item in value.split(",")] if "array" in kinds else value
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    if isinstance(value, float) and value.is_integer() and "string" not in kinds:
        return int(value)
    return value


def _explain(error: Any) -> str:
    place = ".".join(str(part) for part in error.absolute_path if isinstance(part, str))
    prefix = f"{place}." if place else ""
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = next(key for key in error.instance if key not in known)
        elsewhere = [key for key, _ in keys() if key.rpartition(".")[2] == unknown]
        cure = f"Did you mean '{elsewhere[0]}'?" if elsewhere else suggestion(unknown, known)
        return f"'{prefix}{unknown}' is not a setting. {cure}"
    if error.validator == "required":
        absent = next(key for key in error.validator_value if key not in error.instance)
        return f"'{prefix}{absent}' is missing. Add it."
    return f"'{place}' is {error.instance!r}. Set it to {allowed_values(error.schema)}."


def scorer_names() -> list[str]:
    """List the built-in scorers: one for each public module of `trivote.scorers`."""
    return sorted(path.stem for path in (PACKAGE / "scorers").glob("[a-z]*.py"))


def methods(settings: Settings) -> list[str]:
    """List the selection methods of a run, the main one first."""
    return list(
        dict.fromkeys([settings["selection"]["method"], *settings["evaluation"]["compare"]])
    )


def scorers_used(settings: Settings) -> list[str]:
    """List the scorers that a run votes with or ranks by."""
    voting = settings["selection"]["scorers"] if TRIVOTE in methods(settings) else []
    return voting + [name for name in methods(settings) if name not in (TRIVOTE, ELIMINATION)]


def _unknown_names(settings: Settings) -> Iterator[str]:
    selection, layers = settings["selection"], list(settings["layers"])
    any_method = [TRIVOTE, ELIMINATION, *scorer_names()]
    for key, names, known in (
        ("selection.scorers", selection["scorers"], scorer_names()),
        ("selection.method", [selection["method"]], any_method),
        ("evaluation.compare", settings["evaluation"]["compare"], any_method),
        ("panel.layers", settings["panel"]["layers"] or [], layers),
        ("validation.layers", (settings["validation"] or {}).get("layers", []), layers),
    ):
        for name in names:
            if name not in known and (known is layers or ":" not in name):
                yield f"'{key}' has the unknown '{name}'. {suggestion(name, known)}"


def _conflicts(settings: Settings) -> Iterator[str]:
    """Find settings that are fine alone, but not together."""
    selection, panel, outcome = settings["selection"], settings["panel"], settings["outcome"]
    yield from _unknown_names(settings)
    weights, size, most = selection["weights"], panel["size"], panel["max_size"]
    if isinstance(weights, list) and (
        len(weights) != len(selection["scorers"]) or not any(weights)
    ):
        yield "'selection.weights' needs a number for each of 'selection.scorers', not all zero."
    if isinstance(size, int) and size > most:
        yield f"'panel.size' is {size}, above 'panel.max_size' ({most}). Raise that too."
    if len(panel["include"]) > (size if isinstance(size, int) else most):
        yield "'panel.include' has more features than the panel may. Raise its size."
    if both := set(panel["include"]) & set(panel["exclude"]):
        yield f"'{both.pop()}' is in 'panel.include' and in 'panel.exclude'. Remove one."
    if panel["min_frequency"] and size != "auto":
        yield "'panel.min_frequency' and 'panel.size' each decide the size. Set only one."
    for section, key in (
        ("panel", "min_frequency"),
        ("panel", "frequency_weights"),
        ("selection", "threshold"),
        ("design", "time"),
    ):
        if settings[section][key] and selection["method"] != TRIVOTE:
            yield f"'{section}.{key}' needs the frequencies of the method trivote. Remove it."
    survival = outcome["type"] == "survival" or outcome["time"] or outcome["event"]
    if survival and not (outcome["time"] and outcome["event"]):
        yield "survival needs both 'outcome.time' and 'outcome.event'. Name the two columns."
    if survival and outcome["type"] not in ("auto", "survival"):
        yield (
            f"'outcome.time' is for survival, but 'outcome.type' is {outcome['type']}. Remove one."
        )
    if not settings["evaluation"]["folds"] and settings["permutation"]["nested"]:
        yield "'permutation.nested' needs an evaluation to permute. Set 'evaluation.folds'."


def resolve(config: Mapping[str, Any], source: str = "config") -> Settings:
    """Return complete, checked settings. `source` names the config in messages."""
    from jsonschema import Draft202012Validator  # jobs are handed settings that are resolved

    settings: Settings = _completed(config, schema())
    errors = Draft202012Validator(schema()).iter_errors(settings)
    problems = [_explain(error) for error in errors] or list(_conflicts(settings))
    if problems:
        raise InputError("\n".join(f"{source}: {problem}" for problem in problems))
    return settings
