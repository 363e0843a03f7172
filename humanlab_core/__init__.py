"""The science of humanlab. It imports no Django, and needs no database."""

__version__ = "1.1.0"
