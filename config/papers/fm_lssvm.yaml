# Yang, Liu and Li (2012): 28 genes by FM, an LS-SVM, and the paper's seven rivals.
# trivote run MATRIX --samples SHEET --config config/papers/fm_lssvm.yaml --out DIR
selection:
  method: fm_published
panel:
  size: 28
  classifier: lssvm
evaluation:
  folds: 5  # the genes are chosen anew in each fold, which the paper did not do
  compare: [fm, welch_t, signal_to_noise, feature_score, fisher_ratio, bhattacharyya, between_within, svm_rfe]
