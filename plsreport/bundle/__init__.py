"""The bundle: one folder that holds an analysis and the evidence for it."""
