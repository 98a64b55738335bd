# The R peers, for benchmarks and for the tests' reference numbers only.
channels:
  - conda-forge
dependencies:
  - r-base
  - r-glmnet
  - r-ranger
  - r-varselrf
  - r-vegan
