"""Names that only the holder of a key can work out."""

import hmac


def sealed(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()[:32]
