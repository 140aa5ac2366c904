# The Minecraft Structured Dialogue Corpus. Get it with `mmddp fetch msdc`.
data:
  root: data/msdc
  train: [TRAIN_307_bert_reformat.json, VAL_100_bert_reformat.json]
  dev: DEV_32_bert_reformat.json
  test: TEST_101_bert_reformat.json
protocol: links
decoder: dag
text:
  aliases: []  # "Architect" and "Builder" are roles, and worth reading
trainer:
  max_epochs: 4
