"""The optional language model. Only `client` imports its library, and only once a model is configured."""
