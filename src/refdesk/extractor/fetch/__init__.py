"""Getting a response: directly or through a browser, within the guard and the limits."""
