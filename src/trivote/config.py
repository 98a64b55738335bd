"""Check a config against the schema and fill in its defaults.

The Snakefile imports this module, so it may use only what Snakemake itself brings.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from math import isfinite
from typing import Any

import yaml

from trivote.errors import InputError, suggestion
from trivote.sources import PACKAGE

Settings = dict[str, Any]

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
    children = {"NAME": named} if named else node.get("properties", {})
    for name, child in children.items():
        yield prefix + name, child
        yield from keys(child, f"{prefix}{name}.")


def _completed(value: Any, node: Settings) -> Any:
    """Copy a value with its defaults filled in, and plain slips of type put right."""
    kinds = str([node.get("type"), [option.get("type") for option in node.get("anyOf", [])]])
    if value is None and node.get("default") == {}:
        value = {}
    if isinstance(value, Mapping):
        known, named = node.get("properties", {}), node.get("additionalProperties") or {}
        given = {key: child["default"] for key, child in known.items() if "default" in child}
        given.update((str(key), child) for key, child in value.items())
        return {key: _completed(child, known.get(key, named)) for key, child in given.items()}
    if isinstance(value, list | tuple):
        return [_completed(item, node.get("items", {})) for item in value]
    if hasattr(value, "tolist"):  # NumPy's numbers, as a grid search passes them
        return _completed(value.tolist(), node)
    if isinstance(value, str) and "string" not in kinds and value not in node.get("enum", []):
        # YAML reads 1e-2 as text, and Snakemake's --config leaves nested values as text.
        words = {"true": True, "false": False, "null": None}
        try:
            value = words[value.lower()] if value.lower() in words else float(value)
        except ValueError:
            return [value] if "array" in kinds else value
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


def _conflicts(settings: Settings) -> Iterator[str]:
    """Find settings that are fine alone, but not together."""
    for name in settings["selection"]["scorers"]:
        if name not in scorer_names():
            yield f"'selection.scorers' has the unknown '{name}'. {suggestion(name, scorer_names())}"
    size, most = settings["panel"]["size"], settings["panel"]["max_size"]
    if size != "auto" and size > most:
        yield f"'panel.size' is {size}, above 'panel.max_size' ({most}). Raise that too."


def resolve(config: Mapping[str, Any], source: str = "config") -> Settings:
    """Return complete, checked settings. `source` names the config in messages."""
    from jsonschema import Draft202012Validator  # jobs are handed settings that are resolved

    settings: Settings = _completed(config, schema())
    errors = Draft202012Validator(schema()).iter_errors(settings)
    problems = [_explain(error) for error in errors] or list(_conflicts(settings))
    if problems:
        raise InputError("\n".join(f"{source}: {problem}" for problem in problems))
    return settings
