"""The guidance methods. Each follows the protocol in `method.py`."""
