# GDTB: PDTB-style relations between given spans of GUM, as DISRPT files.
system: relations
data:
  root: data/gdtb
  train: "*train.rels"
  dev: "*dev.rels"
  test: "*test.rels"
optimizer:
  batch_tokens: 1000
trainer:
  max_epochs: 3
