"""Real data: a learner's own files, and the data sets that scikit-learn ships."""
