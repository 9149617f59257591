__version__ = "0.2.0"

STREAM_VERSION = 1  # of what a seed produces: see _play/stream.py
