"""Reading and biasing a model's attention to the text."""
