# The synthetic control corpus, which scripts/make_control_corpus.py builds from STAC.
data:
  root: data/control
  train: train.jsonl
  dev: dev.jsonl
  test: test.jsonl
modalities: [text, audio, video]
text:  # the corpus tests the media, so text is read plainly
  mix: 1
  masking: 0
pairs:
  attention: false
  several: false  # only the dag and ilp decoders would use it
