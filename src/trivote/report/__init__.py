"""The figures and the page, made from a run's findings alone."""
