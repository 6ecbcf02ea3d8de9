"""What nodes offer beside their stage: conventions, displays and services."""
