"""The Chinese grammar: morphemes, then words, then phrases, then clauses."""
