# STAC: chat between players of Settlers of Catan. Get it with `mmddp fetch stac`.
data:
  root: data/stac
  train: train.json
  dev: dev.json
  test: test.json
protocol: shi
decoder: dag
trainer:
  max_epochs: 4
