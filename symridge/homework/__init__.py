"""Homework: a different checked sheet for each student, its solution, and its grading."""
