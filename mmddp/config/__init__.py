"""Typed settings, and their assembly from presets, YAML files and overrides."""

from mmddp.config.loading import load_config
from mmddp.config.schema import Config, ModelConfig
from mmddp.config.validation import validated

__all__ = ["Config", "ModelConfig", "load_config", "validated"]
