"""Terms, problems, statements and proof outlines. Nothing here knows the paper."""
