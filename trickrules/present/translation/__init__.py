"""Gettext catalogs: which texts a game has, where their translations are, and how to use them."""
