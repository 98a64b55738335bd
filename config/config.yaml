# The bundled example. Copy this file for your own study: only `layers` is required.
# config/README.md lists every setting. Paths start from the working folder.

layers:
  # One entry for each matrix, under a name of your choice. Leave `type` out to have it chosen
  # from the values, or set counts, intensities, metabolites, composition or log.
  rna:
    path: resources/example/counts.tsv
    type: counts

# A row for each sample. Leave it out if the matrix carries the labels.
samples: resources/example/samples.tsv

outcome:
  # Classes or numbers. For survival, give `time` and `event` instead.
  column: label

# Declare how samples depend on each other, or markers and performance will be overstated:
# design: {subject: patient, batch: site, covariates: [age, sex]}

selection:
  # The share of false markers that you accept: 0.1 to explore, 0.05 before costly validation.
  fdr: 0.1

evaluation:
  # At most the size of the smallest class; 0 turns the evaluation off.
  folds: 5

panel:
  # The most features that your assay can take.
  max_size: 50

enrichment:
  # GMT files with the same gene names as the matrix, or else add an `id_map`.
  gene_sets: [resources/example/pathways.gmt]
  known_markers: resources/example/known_markers.txt

# A new seed gives other resamples and folds. Nothing else is random.
seed: 1
results: results
