"""The command line: arguments, output and reports."""
