# humanlab's estimate for each task and size, and a mixed logistic model of the answers.
#
# Unpack the zip, and in its folder run:  Rscript analysis/analyse.R
# The models need lme4:                   install.packages("lme4")
# Its tables are saved in results/.

root <- if (dir.exists("data")) "." else ".."  # RStudio starts in the script's own folder
codebook <- read.csv(file.path(root, "codebook.csv"))

# Reads any of the tables. The codebook's types keep a word such as "NA" or "true" a word.
read_table <- function(name) {
  classes <- c(string = "character", integer = "integer", number = "numeric", boolean = "logical")
  path <- list.files(file.path(root, "data"), paste0("-", name, "_data.csv$"), full.names = TRUE)
  read.csv(path, colClasses = unname(classes[codebook$type[codebook$table == name]]),
           na.strings = "", encoding = "UTF-8")
}

save_table <- function(table, name) {
  dir.create(file.path(root, "results"), showWarnings = FALSE)
  table$simulated <- rep(any(trials$simulated), nrow(table))
  write.csv(table, file.path(root, "results", name), row.names = FALSE, na = "")
}

trials <- read_table("trials")
trials <- trials[trials$included, ]  # no excluded student, spoilt block or late answer
if (nrow(trials) == 0) stop("This export has no answers that count yet.", call. = FALSE)
if (any(trials$simulated)) cat("SIMULATED DATA: these answers are not from real students.\n")
conditions <- sort(unique(as.character(trials$condition)), method = "radix")


# ---- Estimates ----

# The measures of one task in one draw. One that the draw's answers cannot give is NaN.
draw_measures <- function(rows) {
  error <- function(kind, side) {
    mean(!rows$correct[rows$kind == kind & rows$side == side], na.rm = TRUE)
  }
  # On each probe, a of the r students on the reduced side answer 1, and b of the f on the full.
  count <- function(side, response = c(1, -1)) {
    chosen <- rows$kind == "stability" & rows$side == side & rows$response %in% response
    tabulate(rows$probe[chosen], max(rows$probe))
  }
  a <- count("reduced", 1); r <- count("reduced")
  b <- count("full", 1); f <- count("full")
  between <- (a * (f - b) + (r - a) * b) / (r * f)
  within <- a * (r - a) / (r * (r - 1)) + b * (f - b) / (f * (f - 1))
  both_sides <- function(kind) (error(kind, "full") + error(kind, "reduced")) / 2
  c(stability = mean(between, na.rm = TRUE),
    stability_floor = mean(within, na.rm = TRUE),
    stability_excess = mean(between - within, na.rm = TRUE),
    error = error("stability", "full"),
    error_both = both_sides("stability"),
    studied_error = both_sides("studied"),
    overfitting = both_sides("stability") - both_sides("studied"),
    training_error = error("recall", "full"),
    gap = error("stability", "full") - error("recall", "full"))
}

# The measures of one student's block with random labels.
student_measures <- function(rows) {
  score <- mean(rows$label * rows$response)
  c(rademacher = score, rademacher_abs = 2 * abs(score))
}

# The share of wrong guesses in one draw's training: within each student, and then over them.
training_measures <- function(rows) {
  c(learning_error = mean(tapply(!rows$correct, rows$participant, mean)))
}

# A cell is a task at one n. Its estimate is the plain mean over its draws, or its students.
cell_estimates <- function(rows) {
  parts <- split(rows, list(rows$n, rows$task, rows$kind == "training"), drop = TRUE)
  cells <- lapply(parts, function(cell) {
    values <- do.call(cbind, switch(cell$kind[1],
      rademacher = lapply(split(cell, cell$participant), student_measures),
      training = lapply(split(cell, cell$draw), training_measures),
      lapply(split(cell, cell$draw), draw_measures)))
    data.frame(measure = rownames(values), task = cell$task[1], n = cell$n[1],
               estimate = rowMeans(values, na.rm = TRUE), units = rowSums(!is.na(values)))
  })
  cells <- do.call(rbind, cells)
  cells <- cells[cells$units > 0, ]
  cells[order(cells$measure), ]
}

estimates <- cell_estimates(trials)
cat("\nEstimates. `humanlab analyse` gives the same, with intervals.\n")
print(estimates, digits = 3, row.names = FALSE)
save_table(estimates, "estimates.csv")

# Learning curves: the learning error in each round, and in each trial of the first.
guesses <- trials[trials$kind == "training", ]
if (nrow(guesses) > 0) {
  points <- rbind(transform(guesses, trial = 0L), guesses[guesses$round == 1, ])
  students <- aggregate(cbind(estimate = !correct) ~ participant + draw + trial + round + n + task,
                        points, mean)
  draws <- aggregate(estimate ~ draw + trial + round + n + task, students, mean)
  curves <- aggregate(estimate ~ trial + round + n + task, draws, mean)
  curves$trial[curves$trial == 0] <- NA  # a whole round
  save_table(curves[c("task", "n", "round", "trial", "estimate")], "curves.csv")
}

if (length(conditions) > 1) {
  by_condition <- lapply(conditions, function(name) {
    cells <- cell_estimates(trials[trials$condition %in% name, ])
    cbind(condition = rep(name, nrow(cells)), cells)
  })
  save_table(do.call(rbind, by_condition), "estimates_by_condition.csv")

  # Each later condition against the first, over the tasks and sizes that both have.
  first <- by_condition[[1]]
  tested <- first[first$measure %in% c("stability", "error_both", "rademacher"), ]
  differences <- do.call(rbind, lapply(by_condition[-1], function(later) {
    both <- merge(tested, later, by = c("measure", "task", "n"))
    if (nrow(both) == 0) return(NULL)
    aggregate(cbind(of_first = estimate.x, of_second = estimate.y,
                    difference = estimate.y - estimate.x) ~ measure + first + second,
              transform(both, first = condition.x, second = condition.y), mean)
  }))
  if (!is.null(differences)) {
    cat("\nThe conditions. `humanlab analyse --by condition` adds intervals and verdicts.\n")
    print(differences, digits = 3, row.names = FALSE)
    save_table(differences, "differences.csv")
  }
}


# ---- Models ----

# The log odds of a correct answer. A term that does not vary in this study is left out.
fit_model <- function(rows, fixed, name) {
  rows <- rows[!is.na(rows$correct), ]  # a probe may have no right answer
  if (nrow(rows) == 0) return(NULL)
  cat("\n====", name, "====\n")
  fixed <- Filter(function(term) length(unique(rows[[term]])) > 1, fixed)
  # So is a grouping with one group, with no group of two answers, or the same as an earlier one.
  groups <- lapply(rows[c("participant", "draw", "sample", "task_item")], function(x) match(x, x))
  usable <- sapply(groups, function(x) max(x) > 1 && anyDuplicated(x) > 0) & !duplicated(groups)
  # Where items seldom recur, `sample` carries their variation, and lme4 would overfit their own.
  samples_an_item <- nrow(unique(rows[c("task_item", "sample")])) / length(unique(rows$task_item))
  if (samples_an_item < 3) usable["task_item"] <- FALSE
  if (!any(usable) || length(unique(rows$correct)) == 1) {
    cat("No model: the answers are too few, or all right, or all wrong.\n")
    return(NULL)
  }
  formula <- reformulate(c("1", fixed, sprintf("(1 | %s)", names(groups)[usable])), "correct")
  model <- lme4::glmer(formula, rows, family = binomial,
                       control = lme4::glmerControl(optimizer = "bobyqa"))
  print(summary(model), correlation = FALSE)
  if (lme4::isSingular(model)) {
    cat("A singular fit has a grouping whose variance is estimated as 0, which is common here.\n")
  }
  effects <- coef(summary(model))
  save_table(data.frame(term = rownames(effects), estimate = effects[, 1], se = effects[, 2],
                        z = effects[, 3], p = effects[, 4]), paste0(name, ".csv"))
  model
}

# Each factor's first level is the baseline. The slope of log2_n is the change when n doubles.
trials$task <- factor(trials$task, read_table("tasks")$task)
trials$side <- factor(trials$side, c("reduced", "full"))
if (length(conditions) > 1) trials$condition <- factor(trials$condition, conditions)
trials$log2_n <- log2(trials$n) - mean(log2(unique(trials$n)))
# Students of one draw share a rule's examples. A sample with random labels is one student's own.
tasks <- read_table("tasks")
trials$sample <- ifelse(trials$task %in% tasks$task[tasks$kind == "rademacher"],
                        paste(trials$participant, trials$block), paste(trials$draw, trials$task))
trials$task_item <- paste(trials$task, trials$item)

rules <- fit_model(trials[trials$kind == "stability", ],
                   c("task", "log2_n", "side", "condition"), "model_rules")
random_labels <- fit_model(trials[trials$kind == "rademacher", ],
                           c("task", "log2_n", "condition"), "model_random_labels")
# The slope of log2_trial is the change when the number of guesses made doubles.
trials$log2_trial <- log2(trials$trial)
training <- fit_model(trials[trials$kind == "training", ],
                      c("task", "log2_trial", "condition"), "model_training")
