"""Who is who: identities, enrolled people, and who faces whom."""
