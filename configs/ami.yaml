# AMI's meetings as dialogue files with times. Their links are untyped and partial.
data:
  root: data/ami
  train: train.jsonl
  dev: dev.jsonl
pairs:
  several: false  # a reply has one parent
trainer:
  max_epochs: 1
