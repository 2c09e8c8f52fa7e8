"""Gao, Ding and Zhu (2014): integrated Fisher linear discriminants."""
