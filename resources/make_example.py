"""Simulate the bundled example: python resources/make_example.py"""

from pathlib import Path

import numpy as np

from trivote.simulate import simulate

folder, rng = Path(__file__).parent / "example", np.random.default_rng(0)
study = simulate((30, 30), n_features=1000, n_markers=15, effect=1.2, kind="counts", seed=0)
study.write(folder, matrix="counts.tsv")

genes = study.values.columns.to_numpy()
pathways = [rng.choice(genes, rng.integers(10, 60), replace=False).tolist() for _ in range(40)]
pathways[0] += study.markers[:8]
pathways[1] += study.markers[8:13]
lines = (
    "\t".join([f"PATHWAY_{i + 1:02}", "simulated", *sorted(set(p))]) for i, p in enumerate(pathways)
)
(folder / "pathways.gmt").write_text("\n".join(lines) + "\n")
(folder / "known_markers.txt").write_text("\n".join([*study.markers[::3], *genes[:5]]) + "\n")
