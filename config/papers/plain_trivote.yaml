# The plain TriVote recipe: a fixed cut-off, and no control of false discoveries.
# trivote run MATRIX --samples SHEET --config config/papers/plain_trivote.yaml --out DIR
selection:
  resamples: 200
  scorers: [f_test, lasso, forest]
  trees: 800
  depth: 6
  top_n: 50
  threshold: 0.7
  penalty: per_resample
  balance: none
  moderate: false
permutation:
  count: 0  # 49 estimates the cut-off's false discovery rate
panel:
  min_frequency: 0.7
