"""Pages for a learner's own files, which need no code."""
