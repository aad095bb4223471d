"""When each action happens, from a prompt's order words and timestamps."""
