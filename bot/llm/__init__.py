"""The optional language model. Only `client` imports its library, and only `child` imports `client`."""
