# The jobs' environment under `--sdm conda`. A test keeps it in step with uv.lock.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - anndata=0.12.19
  - charset-normalizer=3.5.2
  - jinja2=3.1.6
  - joblib=1.6.0
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=2.3.3
  - platformdirs=4.13.0
  - pyarrow=25.0.0
  - python-calamine=0.6.1
  - pyyaml=6.0.3
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - seaborn-base=0.13.2
  - threadpoolctl=3.7.0
