# MODDP with a large multilingual encoder.
preset: moddp
text:
  encoder: FacebookAI/xlm-roberta-large
  aliases: [A, B, C, D, E, F, G, H, I, J]  # one token each, unlike the plain preset's
  mix: 16
optimizer:
  lora_lr: 3.0e-4
trainer:
  max_epochs: 3
