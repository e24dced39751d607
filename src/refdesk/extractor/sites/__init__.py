"""Sites whose content is better had in another way than from their HTML."""
