"""The course's formulas. Read them in this order: densities, world, rules, evaluation, fitting.

Then, as the chapters reach them: histogram, parzen, bandwidth, criteria, bounds, validation,
discrete, classifier.
Tables have a row for each point. The `as_…` functions only check and tidy what was passed in.
"""
