import time


def until(condition, what="", timeout=30):
    """Return the first true value of `condition()`, or fail after a generous wait."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what or condition}"
        time.sleep(0.05)
    return value
