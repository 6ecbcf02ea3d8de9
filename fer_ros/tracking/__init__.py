"""Following each head: shape, interest points, likelihood, particle filter, refinement."""
