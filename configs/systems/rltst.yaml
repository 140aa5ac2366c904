# After Fan et al. (2023). docs/systems.md says where it differs from theirs.
data:
  auxiliary: ../molweni/train*.json
text:
  mix: 1
  masking: 0
context:
  speakers: false
pairs:
  attention: false
  several: false
window:
  ahead: 0
decoder: greedy
