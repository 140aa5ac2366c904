# A language model behind an endpoint that you name. See docs/systems.md.
window:
  size: 40
  reach: 15
  ahead: 0
video:
  max_frames: 1
