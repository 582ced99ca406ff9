"""The fingerprint by which trust, and a changed output, are recognised."""

from hashlib import sha256


def sha256_of(content: bytes) -> str:
    return sha256(content).hexdigest()
