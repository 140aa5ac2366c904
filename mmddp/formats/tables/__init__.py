"""Tables with one utterance a row."""
