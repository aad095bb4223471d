"""Text encoders, and the words that travel on their conditionings."""
