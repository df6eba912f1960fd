"""Faster ways to run the learners that they are known to compute exactly."""
