"""The two papers' experiments and the fitting of a user's own classifier. `phonemark study` and `phonemark train` run
these on evidence that they have exported. Nothing here needs PyTorch."""
