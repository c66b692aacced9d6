# Users' case files.
