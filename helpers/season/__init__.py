"""Stints → substitution chains, ratings, games and series."""
