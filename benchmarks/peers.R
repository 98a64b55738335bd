# The R peers. Arguments: task, a file of doubles (the matrix by rows, then y), rows, columns, seed.
arguments <- commandArgs(trailingOnly = TRUE)
n <- as.integer(arguments[3])
p <- as.integer(arguments[4])
numbers <- readBin(arguments[2], "double", n * (p + 1))
x <- matrix(numbers[seq_len(n * p)], n, p, byrow = TRUE, dimnames = list(NULL, paste0("f", seq_len(p))))
y <- factor(numbers[n * p + seq_len(n)])
set.seed(as.integer(arguments[5]))

if (arguments[1] == "varselrf") {
  suppressMessages(library(varSelRF))
  chosen <- varSelRF(x, y, ntree = 1000, ntreeIterat = 300)$selected.vars
  cat(match(chosen, colnames(x)) - 1, "\n")
} else {
  suppressMessages({library(glmnet); library(ranger)})
  rows <- unlist(lapply(split(seq_len(n), y), function(r) r[sample.int(length(r), replace = TRUE)]))
  x <- x[rows, ]
  y <- y[rows]
  positives <- if (nlevels(y) == 2) levels(y)[2] else levels(y)
  cat(system.time({
    for (level in positives) cv.glmnet(x, y == level, family = "binomial", nfolds = 5, nlambda = 20)
    ranger(x = x, y = y, num.trees = 800, max.depth = 6, importance = "impurity", num.threads = 1,
           verbose = FALSE)
  })[["elapsed"]], "\n")
}
