"""What `triagist demo` plays: a short story on the sandbox, and its transcript."""
