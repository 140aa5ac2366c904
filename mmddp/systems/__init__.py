"""The published parsers that are not the main network.

The module that has a system's name has a `Network`, which Lightning trains, or else
`fit(config, splits) -> SavedModel` and `load(saved) -> Parser`. Lower layers find it by that name,
through `parser.stored.system_module`.
"""
