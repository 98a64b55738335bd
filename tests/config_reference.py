"""Write config/README.md from the schema: `python -m tests.config_reference`."""

import json

from tests.studies import ROOT
from trivote.config import allowed_values, keys

PAGE = ROOT / "config" / "README.md"
_TOP = """# Settings

Copy [config.yaml](config.yaml) for your own study. Only `layers` is required, and an unknown key is
an error. Paths start from the working folder. `trivote run --set selection.fdr=0.05` overrides a
key. [papers/](papers) has the settings of the published methods.

This page is generated from `src/trivote/config.schema.yaml`.
"""


def reference():
    lines, section = [_TOP], None
    for key, node in sorted(
        keys(), key=lambda item: "." in item[0] or item[0] in ("layers", "validation")
    ):
        if "description" not in node:
            continue
        own = key.partition(".")[0] if "." in key or key in ("layers", "validation") else "General"
        if own != section:
            section = own
            lines += [f"\n## {own}\n\n| key | meaning | values | default |\n|---|---|---|---|\n"]
        default = json.dumps(node["default"]).replace('"', "") if "default" in node else None
        shown = {None: "required", "null": "not set", "{}": "required"}.get(default, f"`{default}`")
        lines += [f"| `{key}` | {node['description']} | {allowed_values(node)} | {shown} |\n"]
    return "".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference())
