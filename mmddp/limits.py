"""Input beyond these sizes is refused. Each is far above real use."""

FILE_BYTES = 512 * 2**20
UTTERANCE_CHARACTERS = 100_000
NESTING = 64
COLUMNS = 1024
CLIP_SECONDS = 3600
