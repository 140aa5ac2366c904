"""From dialogues to tensors. Training and parsing share this one path."""
