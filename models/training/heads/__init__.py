"""Fits the classifier to a user's own raters. `phonemark train` runs it on evidence that it has exported."""
