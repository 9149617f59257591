"""Files, dicts and arguments, read into the model with their places."""
