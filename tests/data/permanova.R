# Makes permanova.tsv: Rscript permanova.R > permanova.tsv
suppressMessages(library(vegan))
amounts <- outer(1:12, 1:6, function(i, j) (i * j * j + 3 * i + j) %% 11 + 4 * (i %% 3 == j %% 3))
classes <- factor((1:12) %% 3)
cat("distance\tbetween\tvegan\n")
for (distance in c("bray", "euclidean")) {
  between <- adonis2(vegdist(amounts, distance) ~ classes, permutations = 0)$SumOfSqs[1]
  cat(sprintf("%s\t%.10f\t%s\n", distance, between, packageVersion("vegan")))
}
