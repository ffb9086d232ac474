"""The mathematics. Read it in this order: densities, world, rules, evaluation, fitting."""
