"""From avatars to expressions: descriptors, classifier, fusion, episodes."""
