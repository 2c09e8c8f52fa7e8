"""Supervised Classification of Diseases Based on an Improved Associative Algorithm."""
