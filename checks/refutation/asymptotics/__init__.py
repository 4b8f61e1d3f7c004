"""A small calculus of behaviour as t grows. Whatever it cannot establish raises `Undecided`."""
