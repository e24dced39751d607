"""The protocol: the server, and the form of arguments, schemas and results."""
