# After Thompson et al. (2024). docs/systems.md says where it differs from theirs.
text:
  encoder: HuggingFaceTB/SmolLM2-135M-Instruct
  lora_rank: 8
  lora_depth: 1
video:
  max_frames: 1
window:
  size: 40
  reach: 15
  ahead: 0
decoder: dag
optimizer:
  lora_lr: 1.0e-3
  batch_tokens: 300
trainer:
  max_epochs: 3
