"""Walks every deal and every line of play of a match's first round, each position once."""
