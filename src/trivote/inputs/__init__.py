"""From files to a `Study`, with every check."""
