"""The user's `words`: their syntax, their effect on a reading, and the editor's edits to them."""
