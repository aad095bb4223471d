"""Check and time every method on this machine's GPU. harness/check_device.py runs it."""
