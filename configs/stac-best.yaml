# STAC with a large encoder, which gains more on dev than starting from the included parser does.
preset: stac
text:
  encoder: FacebookAI/roberta-large
  mix: 16
optimizer:
  lora_lr: 3.0e-4
