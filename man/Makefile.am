# The manual page and shell completion.
