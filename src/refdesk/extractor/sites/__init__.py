"""Sites that are better read through their APIs than from their pages.

These modules recognise addresses and make the requests. `convert/apis` writes the replies.
"""
