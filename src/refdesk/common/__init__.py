"""What the services share: settings, errors, logs and the messages between them."""
