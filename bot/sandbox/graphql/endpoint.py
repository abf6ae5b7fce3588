def mutates(route: str, body: bytes) -> bool:
    return False
