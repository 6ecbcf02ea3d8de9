"""The live page, for robots with no screen."""
