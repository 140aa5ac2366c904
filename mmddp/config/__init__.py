"""Typed settings, and their assembly from presets, YAML files and overrides."""

from mmddp.config.loading import load_config, validated
from mmddp.config.schema import Config, ModelConfig

__all__ = ["Config", "ModelConfig", "load_config", "validated"]
