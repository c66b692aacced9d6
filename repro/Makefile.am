# Stand-alone reproducers.
