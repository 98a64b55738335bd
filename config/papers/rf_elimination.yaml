# Random-forest backward elimination with the early stop.
# trivote run MATRIX --samples SHEET --config config/papers/rf_elimination.yaml --out DIR
selection:
  method: rf_elimination
elimination:
  drop: 0.2
  tolerance: 0.05  # null for the full search
  repeats: 5
  error: holdout
panel:
  max_size: 100000  # the tolerance alone decides the size
  classifier: forest
