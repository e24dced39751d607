"""Web search, on SearXNG or on the embedded ddgs library."""
