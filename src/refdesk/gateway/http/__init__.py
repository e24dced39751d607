"""The gateway over HTTP: who gets in, and what operators see."""
