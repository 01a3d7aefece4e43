"""Training the reader of styles, which `scripts/train_reader.py` runs."""
