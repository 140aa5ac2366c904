"""Finding each utterance's media, and decoding it to waveforms and frames."""
