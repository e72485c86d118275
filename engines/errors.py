class InputError(Exception):
    """A fault that the user can fix. The message is shown as it is, with no traceback."""
