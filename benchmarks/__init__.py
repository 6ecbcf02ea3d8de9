"""Speed and accuracy measurements. `python -m benchmarks --help` lists the timed ones."""
