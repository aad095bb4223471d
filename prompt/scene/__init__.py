"""What a prompt says is seen, apart from its labels, its speech and its sound."""
