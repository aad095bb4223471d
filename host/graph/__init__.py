"""What the graph round a node says before it has run: sizes, pictures and prompts."""
