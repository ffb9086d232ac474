"""Bayes Lab."""
