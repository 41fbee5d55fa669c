"""The stages of the recipe, which make.py runs in order."""
