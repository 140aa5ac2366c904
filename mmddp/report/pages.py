"""Filling the HTML templates in assets/."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("mmddp.report", "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}


def fill(template: str, **values: object) -> str:
    """Every value is escaped, so users' text stays text."""
    return _TEMPLATES.get_template(template).render(values)
