"""From scores to votes, from votes to frequencies, and from frequencies to markers."""
