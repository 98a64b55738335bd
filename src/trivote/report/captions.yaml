# The caption of each figure, in the page and in `snakemake --report`.
samples: >-
  The training samples on their first two principal components, before any adjustment.
  Groups that follow a batch, or lone outliers, need a look before anything else.
frequencies: >-
  How many features reach each frequency, with the real labels and in an average permutation.
  A signal shows as a surplus of real features on the right.
top_features: >-
  The share of resamples that voted for each of the best features. Dark bars are markers, and
  a dashed line marks the cut-off.
scorers: >-
  The share of their most frequent features that each two scorers have in common.
heatmap: >-
  The best features in every training sample, in standard deviations from the mean, with the
  samples in order of their outcome. The features were chosen on these samples, so even noise
  would show some pattern.
profiles: >-
  The best features one by one, against the outcome.
class_scores: >-
  Each panel feature's score for each class, as a share of the best score shown for that class.
panel_size: >-
  Out-of-bag performance against the number of features. It guides the choice of size, and is no
  estimate of how the panel will do.
elimination: >-
  The error of each round's forest as features are dropped, with a line for each repeat. It
  steered the search, so it is no estimate of how the panel will do.
performance: >-
  Each model on held-out samples, with 95% intervals. The dashed line is chance.
layers: >-
  The joint panel beside the panel of each layer alone, with 95% intervals.
batches: >-
  The panel on each batch when that batch is left out of training, with 95% intervals.
roc: >-
  ROC curves of the pooled held-out predictions. With several classes, the panel on each class
  against the rest.
precision_recall: >-
  Precision against recall, of the same predictions.
calibration: >-
  Predicted probability against the share observed, in bins of equal count. The models weigh all
  classes the same, and so does this figure.
decision: >-
  The net benefit of acting on the panel at each threshold, if the classes were equally common.
confusion: >-
  Held-out samples by their observed class and the class that the panel predicts.
predicted: >-
  The panel's held-out predictions against the observed values.
kaplan_meier: >-
  Kaplan-Meier curves of the samples above and below the median held-out risk score.
time_points: >-
  The frequency at each time point of the features that recur most.
enrichment: >-
  The gene sets with the lowest p-values. Dark dots have a q-value of at most 0.05, and their
  area follows the number of genes in common.
