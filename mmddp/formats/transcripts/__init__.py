"""Subtitles, transcripts and annotation tiers, each of which is one dialogue."""
