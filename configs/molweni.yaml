# Molweni: Ubuntu help chat. Get it with `mmddp fetch molweni`.
data:
  root: data/molweni
  train: train*.json
  dev: dev.json
  test: test.json
protocol: shi
trainer:
  max_epochs: 3
