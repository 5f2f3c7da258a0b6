"""The theme, and the charts that several notebooks share. Each returns a Figure."""
