"""Reading a prompt with a language model in place of the grammar."""
