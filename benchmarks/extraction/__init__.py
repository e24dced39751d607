"""Train refdesk's content classifier, and measure extraction beside other extractors."""
