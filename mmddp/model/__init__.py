"""The network and its loss, as plain torch modules. features/batch.py names the axes."""
