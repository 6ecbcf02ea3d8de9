"""Building models: from a user's recordings, and everything that ships."""
