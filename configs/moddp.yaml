# MODDP: two-party dialogue from Chinese TV drama. Get its text with `mmddp fetch moddp`.
# With its clips, add: modalities=[text,audio,video] data.media='clips/{dialogue}_{utterance}.mp4'
data:
  root: data/moddp
  train: train.csv
  dev: eval.csv
  test: test.csv
protocol: moddp
text:
  encoder: google-bert/bert-base-chinese
  aliases: [甲, 乙, 丙, 丁, 戊, 己, 庚, 辛, 壬, 癸]
audio:
  encoder: jonatasgrosman/wav2vec2-large-xlsr-53-chinese-zh-cn
pairs:
  several: false  # its graphs are trees
trainer:
  max_epochs: 4
