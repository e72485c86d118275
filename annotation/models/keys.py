import secrets


def opaque_key() -> str:
    """An id that is safe to show to validators: it says nothing about order or origin."""
    return secrets.token_hex(10)
