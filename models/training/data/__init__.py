"""The speech that the models are fitted on: its labels, and the ways in which it is varied."""
