# After Bennis et al. (2023). docs/systems.md says where it differs from theirs.
text:
  scope: utterance
bertline:
  hidden: 256
window:
  reach: 10
  ahead: 0
decoder: dag
optimizer:
  batch_tokens: 200  # each utterance is read in several pairs
trainer:
  max_epochs: 4
