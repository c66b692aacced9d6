# The run-time compilers.
