# The gap reports.
