"""The one kind of failure that the command line reports without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message is one line that says how."""
