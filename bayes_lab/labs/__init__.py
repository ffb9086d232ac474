"""Labs: controls tied to a drawing function. Nothing here knows about Bayes."""
