"""Graphs and results drawn for people."""
