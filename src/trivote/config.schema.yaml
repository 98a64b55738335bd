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
  selection:
    type: object
    additionalProperties: false
    default: {}
    properties:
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
        description: The scorers that vote.
        type: array
        items: {type: string}
        minItems: 1
        uniqueItems: true
        default: [f_test, lasso, forest]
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
  evaluation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds:
        description: Folds of the nested cross-validation; 0 turns it off.
        anyOf: [{const: 0}, {type: integer, minimum: 2}]
        default: 5
      repeats:
        description: Repeats of it on new folds. More give a steadier estimate.
        type: integer
        minimum: 1
        default: 1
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
        description: A fixed size. `auto` takes the smallest within 0.01 of the best out-of-bag performance.
        anyOf: [{const: auto}, {type: integer, minimum: 1}]
        default: auto
      classifier:
        description: The model fitted to the panel and to the baselines.
        enum: [logistic]
        default: logistic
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
