"""Normal forms, signs and linear arithmetic."""
