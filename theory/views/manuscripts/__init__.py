"""Steps, theorems and tables as they would stand in a paper."""
