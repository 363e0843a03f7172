"""The science of humanlab. It imports no Django, and needs no database."""

__version__ = "2.0.0"
