# Planted faults.
