"""Finds and reads the pages for `web_research`: a search's best results, or those of one site."""
