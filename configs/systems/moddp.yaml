# The baseline of Gong et al. (2024), "MODDP: A Multi-modal Open-domain Chinese Dataset for
# Dialogue Discourse Parsing". docs/model.md says where it differs from theirs.
text:
  scope: utterance
  mix: 1
  masking: 0
network:
  width: 300
  heads: 4
fusion:
  gated: false
  modality_dropout: 0
context:
  layers: 2
pairs:
  layers: 0
  product: false
  structure: false
  attention: false
  timing: false
  likeness: false
  several: false
window:
  ahead: 0
decoder: greedy
