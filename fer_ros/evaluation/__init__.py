"""Running the pipeline over recordings, and scoring what it says against their labels."""
