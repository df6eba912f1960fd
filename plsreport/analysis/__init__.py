"""Running an analysis, and using a finished or saved one."""
