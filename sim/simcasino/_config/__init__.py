"""Reading game files, strategy files and roll logs into the model."""
