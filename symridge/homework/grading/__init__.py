"""Matching hand-ins to their sheets, and suggesting marks."""
