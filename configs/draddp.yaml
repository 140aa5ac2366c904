# Your own English dialogue files, with audio and video, in the folder that data.root names.
data:
  train: train.json*
  dev: dev.json*
  test: test.json*
modalities: [text, audio, video]
trainer:
  max_epochs: 8
