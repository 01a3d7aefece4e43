"""Tells when two names are one person's. The twin of `nameKey` in site_src/js/rules/copies.js."""

import unicodedata


def name_key(name: str) -> str:
    """The same whatever the case and accents, and for "Carlsen, Magnus" and "Magnus Carlsen"."""
    if not name.isascii():
        name = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return " ".join(sorted(name.casefold().replace(",", " ").split()))
