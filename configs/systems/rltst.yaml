# After Fan et al. (2023). docs/systems.md says where it differs from theirs.
data:
  auxiliary: ../molweni/train*.json
text:
  encoder: google-bert/bert-base-uncased
context:
  speakers: false
pairs:
  attention: false
  several: false
window:
  ahead: 0
decoder: greedy
