# Every setting, with its default. config/README.md is generated from this file.
type: object
additionalProperties: false
properties:
  layers:
    description: The measurement matrices, each under a name of your choice.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [path]
      properties:
        path:
          description: The matrix file.
          type: string
        type:
          description: The kind of values, which decides the steps below. `auto` chooses from the training values.
          enum: [auto, counts, intensities, metabolites, composition, log]
          default: auto
        layout:
          description: The tool that wrote the file is recognised by its columns. `plain` turns that off.
          enum: [auto, plain]
          default: auto
        sheet:
          description: The worksheet of a workbook (if not set, the largest), or the layer of an `.h5ad` file (if not set, `X`).
          type: [string, "null"]
          default: null
        quantity:
          description: What the names of the sample columns begin with, such as `iBAQ`. For MaxQuant, `LFQ intensity` or else `Intensity` if not set.
          type: [string, "null"]
          default: null
        rank:
          description: The taxonomic rank to keep of a table that has several. If not set, species, or the deepest there is.
          enum: [kingdom, phylum, class, order, family, genus, species, strain, null]
          default: null
        features:
          description: A table with feature IDs in its first column, and names for the results in another.
          type: [string, "null"]
          default: null
        orientation:
          description: Where the samples are. `auto` looks for the sample sheet's names, or for the labels.
          enum: [auto, samples_in_rows, samples_in_columns]
          default: auto
        decimal:
          description: The decimal mark. `auto` infers it, and asks if it cannot.
          enum: [auto, ".", ","]
          default: auto
        id_column:
          description: The column that names the rows, if it is not the first.
          type: [string, "null"]
          default: null
        ignore:
          description: Columns or rows that are no measurements.
          type: array
          items: {type: [string, number]}
          default: []
        zero_is_missing:
          description: Whether a zero means "not measured". If not set, only for MaxQuant and DIA-NN.
          type: [boolean, "null"]
          default: null
        max_missing:
          description: Drop features that are missing in more than this share of the training samples.
          type: number
          minimum: 0
          maximum: 1
          default: 0.5
        impute:
          description: What replaces a missing value. Use `half_minimum` when missing means below the detection limit.
          enum: [median, half_minimum]
          default: median
        min_count:
          description: Keep features that reach this value in three training samples. By type, 5 for counts.
          type: [number, "null"]
          minimum: 0
          default: null
        min_prevalence:
          description: Keep features above zero in this share of the training samples. By type, 0.1 for compositions.
          type: [number, "null"]
          minimum: 0
          maximum: 1
          default: null
        normalize:
          description: How samples are made comparable (`clr` is the centred log-ratio). By type if not set.
          enum: [none, size_factors, clr, null]
          default: null
        log:
          description: Whether to take log2. By type if not set.
          type: [boolean, "null"]
          default: null
        scale:
          description: How each feature is scaled. By type if not set.
          enum: [z_score, pareto, none, null]
          default: null
  samples:
    description: The sample sheet, with a row for each sample. Not needed when the matrix carries the labels.
    type: [string, "null"]
    default: null
  sample_column:
    description: The sheet's column of sample IDs. If not set, the one that best matches the matrix.
    type: [string, "null"]
    default: null
  outcome:
    type: object
    additionalProperties: false
    default: {}
    properties:
      type:
        description: The kind of outcome. `auto` means survival if `time` is set, continuous for numbers with over 10 values (or nearly all different), and else classes.
        enum: [auto, classes, continuous, survival]
        default: auto
      time:
        description: For survival, the column of times to the event or to censoring.
        type: [string, "null"]
        default: null
      event:
        description: For survival, the column that says whether the event happened (1/0, yes/no, dead/alive).
        type: [string, "null"]
        default: null
      column:
        description: The column to predict. If not set, the only one, or the one with a name such as `label`, `class` or `group`; in a matrix, the last.
        type: [string, "null"]
        default: null
      classes:
        description: The classes to analyse. Samples of other classes are left out.
        type: [array, "null"]
        items: {type: [string, number, boolean]}
        minItems: 2
        default: null
      positive:
        description: The class that sensitivity and effects refer to, of two. If not set, the one not named like a control (`normal`, `healthy`, `no`, ...), or else the last in alphabetical order.
        type: [string, number, boolean, "null"]
        default: null
  design:
    type: object
    additionalProperties: false
    default: {}
    properties:
      subject:
        description: The column that ties samples to one subject or pair. `auto` takes a column whose name and repeats both say so; `null` treats all samples as independent.
        type: [string, "null"]
        default: auto
      batch:
        description: The column of batches, sites or studies. They are regressed out, and labels are permuted within them.
        type: [string, "null"]
        default: null
      covariates:
        description: Columns, such as age, whose effect must not make a marker.
        type: array
        items: {type: string}
        uniqueItems: true
        default: []
      time:
        description: The column of time points. Each also gets a selection of its own.
        type: [string, "null"]
        default: null
      test:
        description: Samples set aside and scored once, by the final model.
        type: [object, "null"]
        additionalProperties: false
        required: [column]
        default: null
        properties:
          column:
            description: The column that marks them.
            type: string
          values:
            description: Its values that mean "test".
            type: array
            items: {type: [string, number, boolean]}
            minItems: 1
            default: [test]
  validation:
    description: An external cohort, scored once by the final model. Its sheet has the same columns as the study's.
    type: [object, "null"]
    additionalProperties: false
    required: [layers]
    default: null
    properties:
      layers:
        description: "Its matrix for each layer that it has, as in `{rna: other.tsv}`."
        type: object
        minProperties: 1
        additionalProperties: {type: string}
      samples:
        description: Its sample sheet, unless the matrix carries the labels.
        type: [string, "null"]
        default: null
  selection:
    type: object
    additionalProperties: false
    default: {}
    properties:
      method:
        description: "`trivote`, `rf_elimination`, or a scorer to rank by, such as `fm`. Only `trivote` gives q-values."
        type: string
        default: trivote
      fdr:
        description: The false discovery rate of the marker list.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        default: 0.1
      threshold:
        description: Call markers at this fixed frequency instead. Its false discovery rate is estimated, not controlled.
        type: [number, "null"]
        exclusiveMinimum: 0
        maximum: 1
        default: null
      resamples:
        description: Resamples of each training set. Below 100, frequencies are noisy.
        type: integer
        minimum: 1
        default: 200
      top_n:
        description: Features that get a vote in each resample, at most half of all. `auto` follows the number of features and of F-test discoveries.
        anyOf: [{const: auto}, {type: integer, minimum: 1}]
        default: auto
      scorers:
        description: The scorers that vote (see docs/methods.md), or your own as `module:function` or `file.py:function`.
        type: array
        items: {type: string}
        minItems: 1
        uniqueItems: true
        default: [f_test, lasso, forest]
      weights:
        description: The scorers' weights, in their order. `learned` follows their out-of-bag likelihood in each resample.
        anyOf: [{enum: [equal, learned]}, {type: array, items: {type: number, minimum: 0}}]
        default: equal
      vote:
        description: Who gets a resample's vote. `weighted`, the `top_n` by combined score; `majority` or `unanimous`, those in the top of most or all scorers; `threshold` or `elbow`, those whose combined score is above it.
        enum: [weighted, majority, unanimous, threshold, elbow]
        default: weighted
      vote_threshold:
        description: The combined score that the `threshold` vote asks for.
        type: number
        minimum: 0
        exclusiveMaximum: 1
        default: 0.3
      resampling:
        description: Draw with replacement, or half of the subjects without.
        enum: [bootstrap, half]
        default: bootstrap
      balance:
        description: How classes of unequal size are evened out.
        enum: [weights, oversample, none]
        default: weights
      moderate:
        description: With about 30 samples or fewer, let the F-test borrow variance across features.
        type: boolean
        default: true
      penalty:
        description: The L1 penalty on the mean loss. `auto` cross-validates it once for each training set and labelling, `per_resample` in every resample.
        anyOf: [{enum: [auto, per_resample]}, {type: number, exclusiveMinimum: 0}]
        default: auto
      l1_ratio:
        description: The L1 share of the `elastic_net` scorer's penalty.
        type: number
        exclusiveMinimum: 0
        maximum: 1
        default: 0.5
      distance:
        description: The distance of the `permanova` scorer and of `distances.tsv`.
        enum: [bray_curtis, euclidean]
        default: bray_curtis
      trees:
        description: Trees in a forest.
        type: integer
        minimum: 1
        default: 500
      depth:
        description: The greatest depth of a forest's trees.
        type: integer
        minimum: 1
        default: 6
  elimination:
    type: object
    additionalProperties: false
    default: {}
    properties:
      drop:
        description: The share of the features that each round drops.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        default: 0.2
      tolerance:
        description: Stop once the error is this far above that of all features. `null` searches all sizes, and keeps the smallest of the best.
        type: [number, "null"]
        minimum: 0
        default: 0.05
      min_size:
        description: The fewest features to go down to.
        type: integer
        minimum: 1
        default: 2
      repeats:
        description: Searches from the start, of which the most accurate is kept.
        type: integer
        minimum: 1
        default: 5
      error:
        description: Where the error is measured; `holdout` is a third of the training samples.
        enum: [holdout, out_of_bag]
        default: holdout
  permutation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      count:
        description: Label permutations. The least q-value of a lone marker is 1 / (count + 1). With 0 there are no q-values, and markers need `selection.threshold`.
        type: integer
        minimum: 0
        default: 49
      resamples:
        description: Resamples of each permutation.
        type: integer
        minimum: 1
        default: 40
      nested:
        description: Permutations of the whole nested evaluation, for a p-value of its performance. Each costs as much as the evaluation.
        type: integer
        minimum: 0
        default: 0
  evaluation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds:
        description: Folds of the nested cross-validation; 0 turns it off.
        anyOf: [{enum: [0, leave_one_out]}, {type: integer, minimum: 2}]
        default: 5
      repeats:
        description: Repeats of it on new folds. More give a steadier estimate.
        type: integer
        minimum: 1
        default: 1
      leave_batch_out:
        description: With `design.batch`, also leave out each batch in turn.
        type: boolean
        default: true
      compare:
        description: More methods (as in `selection.method`) to evaluate on the same folds.
        type: array
        items: {type: string}
        uniqueItems: true
        default: []
  panel:
    type: object
    additionalProperties: false
    default: {}
    properties:
      max_size:
        description: The most features that the assay can take.
        type: integer
        minimum: 1
        default: 50
      size:
        description: A fixed size. `auto` takes the smallest within 0.005 of the best out-of-bag performance; `elimination` shrinks the best `max_size` by forest elimination.
        anyOf: [{enum: [auto, elimination]}, {type: integer, minimum: 1}]
        default: auto
      min_frequency:
        description: Instead of a size, take the features that reach this frequency.
        type: [number, "null"]
        exclusiveMinimum: 0
        maximum: 1
        default: null
      include:
        description: Features that must be in the panel, by ID or name.
        type: array
        items: {type: [string, number]}
        default: []
      exclude:
        description: Features that must stay out of it.
        type: array
        items: {type: [string, number]}
        default: []
      layers:
        description: The layers that the panel may use. If not set, those that the test samples have.
        type: [array, "null"]
        items: {type: string}
        minItems: 1
        default: null
      classifier:
        description: The model fitted to the panel and to the baselines. `logistic` stands for ridge regression with a continuous outcome, and for a Cox model with survival.
        enum: [logistic, lssvm, forest]
        default: logistic
      gam:
        description: The LS-SVM's regularisation. `auto` tunes it by leave-one-out.
        anyOf: [{const: auto}, {type: number, exclusiveMinimum: 0}]
        default: auto
      sig2:
        description: The LS-SVM's kernel width, likewise.
        anyOf: [{const: auto}, {type: number, exclusiveMinimum: 0}]
        default: auto
      frequency_weights:
        description: Multiply features by their frequency in the model, in place of the penalty by merit, and write such weighted distances between samples to `distances.tsv`.
        type: boolean
        default: false
  enrichment:
    type: object
    additionalProperties: false
    default: {}
    properties:
      gene_sets:
        description: GMT files to test the markers against.
        type: array
        items: {type: string}
        default: []
      id_map:
        description: A table from feature IDs (first column) to the sets' gene names (second), which also name the features in the results. If not set, the IDs or the names that came with them.
        type: [string, "null"]
        default: null
      known_markers:
        description: A list of genes or features, one to a line, that gets the same test.
        type: [string, "null"]
        default: null
      min_size:
        description: The fewest measured genes that a set must have.
        type: integer
        minimum: 1
        default: 5
      max_size:
        description: The most that it may have.
        type: integer
        minimum: 1
        default: 500
  jobs:
    type: object
    additionalProperties: false
    default: {}
    properties:
      resamples_per_job:
        description: Resamples in a scoring job; 1 gives a job for each. It never changes a result.
        anyOf: [{const: auto}, {type: integer, minimum: 1}]
        default: auto
      seconds_per_job:
        description: How long `auto` aims to make a job, so that start-up is a small share of it.
        type: number
        exclusiveMinimum: 0
        default: 20
  seed:
    description: The seed of every random draw.
    type: integer
    minimum: 0
    default: 1
  results:
    description: The folder for the results.
    type: string
    minLength: 1
    default: results
