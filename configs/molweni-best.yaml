# The included parser, which has learned from four corpora, tuned further on this one.
preset: molweni
init: default
optimizer:
  lr: 2.0e-4
  lora_lr: 2.0e-4
trainer:
  max_epochs: 1
