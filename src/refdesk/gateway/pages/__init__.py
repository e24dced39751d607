"""Getting finished pages, from a cache or from an extractor."""
