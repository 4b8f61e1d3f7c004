class InputError(ValueError):
    """Bad input. The message names the cause and the place; the command line exits 2 with it."""
