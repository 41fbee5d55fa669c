"""The networks, and how each is written to the file that ships."""
